package clock

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32  = syscall.NewLazyDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter").Addr()
	perSecond = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
)

func now() time.Duration { return fromTicks(query(counter), perSecond) }

// query calls a function that fills in one integer. Neither of the two can
// fail. LazyProc.Call would move the integer to the heap.
func query(function uintptr) (n int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&n)))
	return n
}

// fromTicks converts whole seconds apart, because a count of ticks times 1e9
// overflows a quarter of an hour after the machine starts.
func fromTicks(ticks, perSecond int64) time.Duration {
	return time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond*int64(time.Second)/perSecond)
}
