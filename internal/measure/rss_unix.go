//go:build unix

package measure

import (
	"runtime"
	"syscall"
)

func peakRSS() uint64 {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	if runtime.GOOS == "darwin" { // which alone counts in bytes
		return uint64(usage.Maxrss)
	}
	return uint64(usage.Maxrss) << 10
}
