//go:build unix

package workers_test

import (
	"syscall"
	"testing"
	"time"
)

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func TestAnIdleGroupUsesNoCPU(t *testing.T) {
	start(t, 4).Run(100, 1, func(_, _, _ int) {})
	time.Sleep(50 * time.Millisecond)
	before := cpuTime(t)
	time.Sleep(300 * time.Millisecond)
	if used := cpuTime(t) - before; used > 30*time.Millisecond {
		t.Fatalf("%v of CPU in 300 ms of idling", used)
	}
}
