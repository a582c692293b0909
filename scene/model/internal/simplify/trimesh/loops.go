package trimesh

import (
	"context"
	"iter"
)

// Count yields 0 to n-1, but stops soon after ctx ends, and yields nothing if it has ended.
// Every loop over a whole mesh uses it, so that the steps of a cancelled build fall through.
func Count(ctx context.Context, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if i&0x3fff == 0 && ctx.Err() != nil || !yield(i) {
				return
			}
		}
	}
}

// Resize returns n items of any values, in the memory of s if that is enough. Unlike append it does not
// touch new memory, which for a large mesh would hold up a cancelled build.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
