package prefetch_test

import (
	"bytes"
	"testing"

	"github.com/respawn/respawn/internal/prefetch"
)

func TestStreamCopiesAtEveryAlignmentAndLength(t *testing.T) {
	src := make([]byte, 300)
	for i := range src {
		src[i] = byte(i%255 + 1)
	}
	for offset := range 64 {
		for n := range src {
			got, want := make([]byte, 400), make([]byte, 400)
			prefetch.Stream(got[offset:], src[1:][:n], 1<<30)
			copy(want[offset:], src[1:][:n])
			if !bytes.Equal(got, want) {
				t.Fatalf("%d bytes at offset %d: got %v", n, offset, got)
			}
		}
	}
}
