// Package prefetch tells the processor which memory to have in its cache. Go has no way to say so
// but assembly. The results are the same on processors that there is none for.
package prefetch

import "unsafe"

// Each starts loading the bytes at two offsets of every object. The pointers may be nil.
func Each[T any](objects []*T, first, second uintptr) {
	if len(objects) > 0 {
		each(unsafe.Pointer(&objects[0]), len(objects), first, second)
	}
}
