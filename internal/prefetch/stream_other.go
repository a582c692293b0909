//go:build !amd64

package prefetch

func stream(dst, src []byte, _ int) { copy(dst, src) }
