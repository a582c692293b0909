// Package workers runs the iterations of a loop on several cores, without allocating.
//
// Make one [Group] and give it to every pool and world of the program, or give them a [Runner] that
// hands the work to a job system of your own.
package workers

// Job does the iterations from lo up to, but not including, hi. Within one call of Run, jobs that
// run at the same time have different workers, from 0 to Threads()-1, so worker can index scratch
// memory that belongs to that loop.
type Job func(worker, lo, hi int)

// Runner runs loops on several threads.
type Runner interface {
	// Threads returns the number of workers. It is at least 1 and never changes.
	Threads() int

	// Run cuts the range from 0 to n at the multiples of grain, and calls job exactly once for each
	// chunk, in any order and on any goroutines. It neither joins nor splits chunks, so that results
	// do not depend on the threads. A grain under 1 counts as 1.
	//
	// Jobs see what the caller wrote before Run, and Run returns once all they wrote can be seen.
	// If a job panics, Run lets the running ones end and panics on the caller's goroutine. A Runner
	// that is shared must take calls from several goroutines at once, and from inside a job.
	Run(n, grain int, job Job)
}

// Serial is the Runner that does every loop on the caller's goroutine, in order.
type Serial struct{}

// Threads returns 1.
func (Serial) Threads() int { return 1 }

// Run calls job for each chunk, as worker 0.
func (Serial) Run(n, grain int, job Job) {
	for lo := 0; lo < n; {
		hi := lo + min(max(grain, 1), n-lo)
		job(0, lo, hi)
		lo = hi
	}
}
