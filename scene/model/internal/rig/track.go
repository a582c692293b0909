package rig

import (
	"math"
	"slices"
)

// Interpolation is how a track goes from one key to the next.
type Interpolation uint8

// The interpolations, as glTF defines them.
const (
	Linear Interpolation = iota
	Step
	Cubic
)

// Track is a value that changes with time. One of four components is a rotation.
type Track struct {
	Interpolation Interpolation
	Width         int       // components of a value
	Times         []float32 // at least one; they never fall
	Values        []float32 // for Cubic, each value lies between its incoming and outgoing slope
}

// Instant is a time in a clip.
type Instant struct {
	Seconds float64
	Before  bool // where a track jumps, take what it jumps from
}

// Value returns the value at a key.
func (t *Track) Value(key int) []float32 {
	if t.Interpolation == Cubic {
		key = 3*key + 1
	}
	return t.Values[key*t.Width:][:t.Width]
}

// Constant reports whether all keys have the same value, and no slope leads away from it.
func (t *Track) Constant() bool {
	for key := range t.Times {
		if !slices.Equal(t.Value(key), t.Value(0)) {
			return false
		}
	}
	for c := 0; c < t.Width && t.Interpolation == Cubic; c++ {
		if low, high := t.Range(c); low != high {
			return false
		}
	}
	return true
}

// Range returns bounds on a component. For a cubic they are those of its Bézier points.
func (t *Track) Range(component int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for key := range t.Times {
		value := float64(t.Value(key)[component])
		low, high = min(low, value), max(high, value)
		if t.Interpolation == Cubic && key > 0 {
			from, leaving, arriving, _ := t.hermite(key, component)
			low, high = min(low, from+leaving/3, value-arriving/3), max(high, from+leaving/3, value-arriving/3)
		}
	}
	return low, high
}

// hermite returns a component of the cubic that ends at a key, with slopes for the whole interval.
func (t *Track) hermite(key, component int) (from, leaving, arriving, to float64) {
	values, w := t.Values[(3*key-2)*t.Width+component:], t.Width
	span := float64(t.Times[key]) - float64(t.Times[key-1])
	return float64(values[0]), span * float64(values[w]), span * float64(values[2*w]), float64(values[3*w])
}

// next returns the first key after an instant.
func (t *Track) next(at Instant) int {
	low, high := 0, len(t.Times)
	for low < high {
		middle := (low + high) / 2
		if time := float64(t.Times[middle]); time < at.Seconds || time == at.Seconds && !at.Before {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// sample writes the value at an instant. Outside its keys, a track holds the nearest. A nil track writes nothing.
func (t *Track) sample(at Instant, into []float64) {
	if t == nil {
		return
	}
	key := t.next(at)
	for c, value := range t.Value(max(key-1, 0)) {
		into[c] = float64(value)
	}
	if key > 0 && key < len(t.Times) && t.Interpolation != Step {
		start := float64(t.Times[key-1])
		t.advance(into, key, (at.Seconds-start)/(float64(t.Times[key])-start))
	}
	if t.Width == 4 {
		normalise(into)
	}
}

// advance takes a value from the key before a share u of the way to this one.
func (t *Track) advance(value []float64, key int, u float64) {
	if t.Interpolation == Cubic {
		for c := range value {
			from, leaving, arriving, to := t.hermite(key, c)
			value[c] = from + u*u*(3-2*u)*(to-from) + u*(1-u)*((1-u)*leaving-u*arriving)
		}
		return
	}
	to, stay, leave := t.Value(key), 1-u, u
	if t.Width == 4 {
		stay, leave = slerpWeights(value, to, u)
	}
	for c := range value {
		value[c] = stay*value[c] + leave*float64(to[c])
	}
}

// slerpWeights go the short way round. They are right but for a factor, which normalising removes.
func slerpWeights(from []float64, to []float32, u float64) (stay, leave float64) {
	const parallel = 1 - 1e-5 // from here a straight line is off by under 1e-8
	cosine := 0.0
	for c, component := range to {
		cosine += from[c] * float64(component)
	}
	stay, leave = 1-u, u
	if near := math.Abs(cosine); near < parallel {
		sine, along := math.Sincos(u * math.Acos(near))
		stay, leave = along*math.Sqrt(1-near*near)-sine*near, sine
	}
	if cosine < 0 {
		leave = -leave
	}
	return stay, leave
}

func normalise(q []float64) {
	if length := math.Sqrt(q[0]*q[0] + q[1]*q[1] + q[2]*q[2] + q[3]*q[3]); length > 0 {
		for c := range q {
			q[c] /= length
		}
	}
}
