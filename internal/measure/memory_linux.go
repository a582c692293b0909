package measure

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// FreeMemory returns how much more this process may have, at most. It is infinite without a limit.
func FreeMemory() Memory {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	free := Memory{math.Inf(1), math.Inf(1)}
	for resource, used := range map[int]string{syscall.RLIMIT_AS: "VmSize:", syscall.RLIMIT_DATA: "VmData:"} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur != math.MaxUint64 {
			free.Reserved = min(free.Reserved, float64(limit.Cur)-float64(procStatus(used))+float64(heap.HeapIdle))
		}
	}
	var system syscall.Sysinfo_t
	if syscall.Sysinfo(&system) == nil {
		ram := float64(system.Totalram) * float64(system.Unit)
		if limit, err := memlimit.FromCgroup(); err == nil {
			ram = min(ram, float64(limit))
		}
		free.Resident = ram + float64(system.Totalswap)*float64(system.Unit) - float64(procStatus("RssAnon:")) + float64(heap.HeapIdle-heap.HeapReleased)
	}
	return free
}

// peakRSS does not use getrusage, whose figure a process inherits from its parent on Linux.
func peakRSS() uint64 { return procStatus("VmHWM:") }

// procStatus returns a size from /proc/self/status, or 0.
func procStatus(field string) (bytes uint64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), field)
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes << 10
}
