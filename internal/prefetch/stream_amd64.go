package prefetch

import "unsafe"

const line = 64 // bytes

func stream(dst, src []byte, ahead int) {
	head := copy(dst[:min(len(dst), int(-uintptr(unsafe.Pointer(unsafe.SliceData(dst)))%line))], src)
	lines := (len(dst) - head) / line
	if lines > 0 {
		streamLines(&dst[head], &src[head], lines, ahead)
	}
	copy(dst[head+lines*line:], src[head+lines*line:])
}

//go:noescape
func streamLines(dst, src *byte, lines, ahead int)
