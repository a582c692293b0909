package measure

import "syscall"

func peakRSS() uint64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return uint64(usage.Maxrss)
}
