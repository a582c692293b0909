// Package chunked holds a list that grows without copying.
package chunked

import "slices"

const blockSize = 1 << 14

// List is a list of unknown length that grows by blocks. Growing a slice with append would
// allocate five times its final size, and a header's count cannot be trusted to size one.
type List[T any] struct {
	full [][]T
	last []T
}

// Len returns the number of values.
func (l *List[T]) Len() int { return len(l.full)*blockSize + len(l.last) }

// Push appends a value.
func (l *List[T]) Push(value T) {
	if len(l.last) == blockSize {
		l.full, l.last = append(l.full, l.last), make([]T, 0, blockSize)
	}
	l.last = append(l.last, value)
}

// Set pushes value at index i, which is not in use yet, after zeros up to there.
func (l *List[T]) Set(i int, value T) {
	for l.Len() < i {
		var zero T
		l.Push(zero)
	}
	l.Push(value)
}

// At returns the value at index i, which is under Len.
func (l *List[T]) At(i int) *T {
	if block := uint(i) / blockSize; block < uint(len(l.full)) {
		return &l.full[block][uint(i)%blockSize]
	}
	return &l.last[uint(i)%blockSize]
}

// Get returns the value at index i, or zero past the end.
func (l *List[T]) Get(i int) (value T) {
	if i < l.Len() {
		value = *l.At(i)
	}
	return value
}

// Drain empties the list into a slice, which is nil if there was nothing.
func (l *List[T]) Drain() []T {
	all := slices.Concat(append(l.full, l.last)...)
	*l = List[T]{}
	return all
}
