package model

import "slices"

const pileBlock = 1 << 14

// pile is a list of unknown length that grows by blocks. Growing a slice with append would
// allocate five times its final size, and a header's count cannot be trusted to size one.
type pile[T any] struct {
	full [][]T
	last []T
}

func (p *pile[T]) len() int { return len(p.full)*pileBlock + len(p.last) }

func (p *pile[T]) push(value T) {
	if len(p.last) == pileBlock {
		p.full, p.last = append(p.full, p.last), make([]T, 0, pileBlock)
	}
	p.last = append(p.last, value)
}

// set pushes value at index i, which is not in use yet, after zeros up to there.
func (p *pile[T]) set(i int, value T) {
	for p.len() < i {
		var zero T
		p.push(zero)
	}
	p.push(value)
}

func (p *pile[T]) at(i int) *T {
	if block := uint(i) / pileBlock; block < uint(len(p.full)) {
		return &p.full[block][uint(i)%pileBlock]
	}
	return &p.last[uint(i)%pileBlock]
}

// get returns the value at index i, or zero past the end.
func (p *pile[T]) get(i int) (value T) {
	if i < p.len() {
		value = *p.at(i)
	}
	return value
}

// drain empties the pile into a slice, which is nil if there was nothing.
func (p *pile[T]) drain() []T {
	all := slices.Concat(append(p.full, p.last)...)
	*p = pile[T]{}
	return all
}
