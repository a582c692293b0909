package cull

import "math"

// MaxLevels is the most levels of detail that a model has, its full mesh included.
const MaxLevels = 16

const (
	stepShift  = 19 // leaves a float's exponent and four bits: 16 steps to an octave
	hysteresis = 2  // steps, or about 9% of the distance
)

// Levels chooses among the levels of a model. nil is a model with the full mesh alone.
type Levels struct {
	errors   []float32
	coarsest [hysteresis + signBit>>stepShift]uint8 // by the leading bits of the error that is allowed
}

// NewLevels takes the rising errors of the levels after the full mesh.
func NewLevels(errors []float32) *Levels {
	if len(errors) == 0 {
		return nil
	}
	l, level := &Levels{errors: errors}, 0
	for step := 1; step < signBit>>stepShift; step++ {
		for level < len(errors) && errors[level] <= math.Float32frombits(uint32(step)<<stepShift) {
			level++
		}
		l.coarsest[hysteresis+step] = uint8(level)
	}
	return l
}

// Len returns the number of levels.
func (l *Levels) Len() int {
	if l == nil {
		return 1
	}
	return 1 + len(l.errors)
}

// keepsCoarsest returns the allowed error from which choose gives the last level to an object that has had no other.
func (l *Levels) keepsCoarsest() float32 {
	return math.Float32frombits(math.Float32bits(l.errors[len(l.errors)-1])>>stepShift<<stepShift + 1<<stepShift)
}

// choose returns a level whose error is at most allowed. An object takes a finer level at once and
// a coarser one only with some room to spare, so that one on the boundary does not flicker. last
// holds the level's complement, so that its zero value holds nothing back.
func (l *Levels) choose(allowed float32, last *uint8) uint8 {
	step := max(int32(math.Float32bits(allowed)), 0) >> stepShift
	level := min(max(^*last, l.coarsest[step]), l.coarsest[hysteresis+step])
	*last = ^level
	return level
}
