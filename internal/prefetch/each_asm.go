//go:build amd64 || arm64

package prefetch

import "unsafe"

//go:noescape
func each(pointers unsafe.Pointer, n int, first, second uintptr)
