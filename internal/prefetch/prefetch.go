// Package prefetch tells the processor which memory to have in its cache, and which not. Go has no
// way to say so but assembly. The results are the same on processors that there is none for.
package prefetch

import "unsafe"

// Each starts loading the bytes at two offsets of every object. The pointers may be nil.
func Each[T any](objects []*T, first, second uintptr) {
	if len(objects) > 0 {
		each(unsafe.Pointer(&objects[0]), len(objects), first, second)
	}
}

// Stream copies src to dst past the cache, which spares reading dst first. Meanwhile it starts
// loading what lies ahead values beyond src, which need not exist. T must hold no pointers.
func Stream[T any](dst, src []T, ahead int) {
	size := int(unsafe.Sizeof(src[0]))
	bytesOf := func(s []T) []byte {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(src)*size)
	}
	stream(bytesOf(dst[:len(src)]), bytesOf(src), ahead*size)
}
