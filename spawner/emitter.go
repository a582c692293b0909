package spawner

import (
	"fmt"
	"math/rand/v2"

	"github.com/g3n/engine/math32"
)

// MaxRate is the most spawns a second that an emitter makes.
const MaxRate = 10_000_000

// Shape is the region in which an emitter places objects.
type Shape uint8

// The shapes. Each reaches Options.Extent from Options.Place along each axis.
const (
	Box    Shape = iota // a point, a line or a rectangle where the extent is 0
	Sphere              // a disc where the extent along one axis is 0
	Grid                // Cells × Cells points in x and z, in a scattered order that repeats
)

// Range is a box of vectors, from which an emitter draws evenly.
type Range struct{ Min, Max math32.Vector3 }

// Spread returns the range from -v to v on each axis.
func Spread(v float32) Range {
	return Range{math32.Vector3{X: -v, Y: -v, Z: -v}, math32.Vector3{X: v, Y: v, Z: v}}
}

// Options configures an emitter. The zero value makes nothing due, and drops objects at the origin.
type Options struct {
	Rate          float64 // spawns a second
	Place, Extent math32.Vector3
	Shape         Shape
	Cells         int   // along each side of a Grid
	Velocity      Range // m/s
	Spin          Range // rad/s
	Seed          uint64
}

// Emitter yields launches at a rate. It spawns nothing itself, so it serves any kind of pool.
type Emitter struct {
	opts        Options
	random      rand.PCG
	steps, made int64   // since the rate was set
	carried     float64 // the fraction of a launch that earlier rates left over
	cell        int
}

// NewEmitter returns an emitter whose launches depend only on opts.
func NewEmitter(opts Options) (*Emitter, error) {
	if opts.Shape > Grid {
		return nil, fmt.Errorf("spawner: Shape is %d; use Box, Sphere or Grid", opts.Shape)
	}
	if opts.Shape == Grid && (opts.Cells < 1 || opts.Cells > 1<<15) {
		return nil, fmt.Errorf("spawner: Cells is %d; a Grid needs from 1 to %d", opts.Cells, 1<<15)
	}
	for _, v := range []math32.Vector3{opts.Place, opts.Extent, opts.Velocity.Min, opts.Velocity.Max, opts.Spin.Min, opts.Spin.Max} {
		if !(v.LengthSq() < math32.Infinity) {
			return nil, fmt.Errorf("spawner: a place, extent, velocity or spin is %v; it must be finite", v)
		}
	}
	e := &Emitter{opts: opts}
	e.random.Seed(opts.Seed, 0x9e3779b97f4a7c15)
	if err := e.SetRate(opts.Rate); err != nil {
		return nil, err
	}
	return e, nil
}

// Rate returns the spawns a second.
func (e *Emitter) Rate() float64 { return e.opts.Rate }

// SetRate changes the spawns a second from the next step on. The fraction of a launch that has
// built up is kept, so the rate may change in every step.
func (e *Emitter) SetRate(rate float64) error {
	if !(rate >= 0 && rate <= MaxRate) {
		return fmt.Errorf("spawner: Rate is %v; it must lie between 0 and %d", rate, MaxRate)
	}
	e.carried = e.accrued() - float64(e.made)
	e.opts.Rate, e.steps, e.made = rate, 0, 0
	return nil
}

// accrued returns the launches since the rate was set. It is a product, since a sum would drift.
func (e *Emitter) accrued() float64 { return e.carried + float64(e.steps)*e.opts.Rate/StepsPerSecond }

// Step moves on by one [Step] and returns how many launches are due in it. Call it once for each
// step that a [Clock] gives, not once a frame.
func (e *Emitter) Step() (due int) {
	e.steps++
	total := int64(e.accrued() + 1e-6) // the margin covers a rate such as 0.1 × 3
	due, e.made = int(total-e.made), total
	return due
}

// Next returns where the next object starts and how it is thrown. For a burst, call it any number
// of times.
func (e *Emitter) Next() (math32.Vector3, Motion) {
	o := &e.opts
	at := e.inShape()
	at = math32.Vector3{X: o.Place.X + at.X*o.Extent.X, Y: o.Place.Y + at.Y*o.Extent.Y, Z: o.Place.Z + at.Z*o.Extent.Z}
	return at, Motion{e.within(&o.Velocity), e.within(&o.Spin)}
}

// inShape returns a point of the shape, for an extent of 1.
func (e *Emitter) inShape() math32.Vector3 {
	if k := e.opts.Cells; e.opts.Shape == Grid {
		const stride = 7919 // a prime, so that neighbours in time are far apart
		cell := e.cell
		e.cell = (e.cell + stride) % (k * k)
		edge := float32(max(k-1, 1))
		return math32.Vector3{X: float32(2*(cell%k)-(k-1)) / edge, Z: float32(2*(cell/k)-(k-1)) / edge}
	}
	unit := Spread(1)
	for {
		p := e.within(&unit)
		if e.opts.Shape == Box {
			return p
		}
		// Without its flat axes, or a disc would be denser in the middle.
		extent := e.opts.Extent
		if p.X*p.X*nonzero(extent.X)+p.Y*p.Y*nonzero(extent.Y)+p.Z*p.Z*nonzero(extent.Z) <= 1 {
			return p
		}
	}
}

func nonzero(v float32) float32 {
	if v == 0 {
		return 0
	}
	return 1
}

func (e *Emitter) within(r *Range) math32.Vector3 {
	const bits = 21 // three numbers from one draw
	n := e.random.Uint64()
	share := func(k int) float32 { return float32(int32(n>>(k*bits))&(1<<bits-1)) / (1 << bits) }
	return math32.Vector3{
		X: r.Min.X + (r.Max.X-r.Min.X)*share(0),
		Y: r.Min.Y + (r.Max.Y-r.Min.Y)*share(1),
		Z: r.Min.Z + (r.Max.Z-r.Min.Z)*share(2),
	}
}
