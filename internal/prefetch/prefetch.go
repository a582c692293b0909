// Package prefetch asks the processor for memory ahead of its use. Go has no way to say so but
// assembly; on other processors than amd64 and arm64 it does nothing.
package prefetch

import "unsafe"

// Each starts loading the bytes at two offsets of every object. The pointers may be nil.
func Each[T any](objects []*T, first, second uintptr) {
	if len(objects) > 0 {
		each(unsafe.Pointer(&objects[0]), len(objects), first, second)
	}
}
