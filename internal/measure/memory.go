package measure

import "runtime"

// Memory is an amount of it in bytes, in the two senses in which a system limits it.
type Memory struct {
	Reserved float64 // allocated, whether or not it is ever written
	Resident float64 // written, and so held in RAM or swap
}

// LiveHeap collects garbage, and returns the bytes that are left.
func LiveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what a sync.Pool holds outlasts one collection
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
