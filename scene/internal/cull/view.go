package cull

import (
	"math"

	"github.com/g3n/engine/math32"
)

// Model is what culling needs to know of the model that the rows show, at a scale of 1.
type Model struct {
	Radius    float32 // of a sphere round its origin
	Triangles []int   // of each level
	// Opaque and Transparent have a bit for each level that has such parts. With no transparent ones and
	// nothing Fading, all objects are sent directly.
	Opaque, Transparent uint16
	Fading              bool    // objects have an opacity of their own
	Levels              *Levels // nil draws the full mesh
	Size                float32 // the length of one unit of the levels' errors
}

// A transparent level that is only ever drawn with this many pixels along the diagonal of its box, or fewer, goes
// unsorted and before the rest. Its objects are specks, whose order cannot be told.
const unsortedPixels = 4.5

// View is a camera, in the space of the rows.
type View struct {
	// Steady has the view choose levels without their history, and leave that alone.
	Steady bool

	x, y, z, w math32.Vector4 // the rows of the matrix to clip space

	// How far past each limit of clip space the centre of a visible object of scale 1 can lie.
	marginX, marginY, marginNear, marginFar float32

	triangles        []int
	sent             [destinations]classSet
	fading           bool    // faded objects have classes of their own
	radiusX, radiusY float32 // of an object of scale 1, in clip space
	levels           *Levels
	reach            float32 // how much nearer than its centre an object of scale 1 comes, in w
	tolerance        float32 // the error that is allowed at w = 1 and a scale of 1
}

// Set aims the view. toClip takes the rows' space to clip space, which is width × height pixels, and
// a level may be wrong by detail pixels.
func (v *View) Set(m Model, toClip *math32.Matrix4, width, height, detail float32) {
	row := func(k int) math32.Vector4 {
		return math32.Vector4{X: toClip[k], Y: toClip[4+k], Z: toClip[8+k], W: toClip[12+k]}
	}
	v.x, v.y, v.z, v.w = row(0), row(1), row(2), row(3)
	// The planes of the frustum are w ± x, w ± y and w ± z (Gribb and Hartmann).
	length := func(a math32.Vector4, sign float32, b math32.Vector4) float32 {
		x, y, z := float64(a.X+sign*b.X), float64(a.Y+sign*b.Y), float64(a.Z+sign*b.Z)
		return float32(math.Sqrt(x*x + y*y + z*z))
	}
	margin := func(sign float32, axis math32.Vector4) float32 { return m.Radius * length(v.w, sign, axis) }
	v.marginX, v.marginY = max(margin(1, v.x), margin(-1, v.x)), max(margin(1, v.y), margin(-1, v.y))
	v.marginNear, v.marginFar = margin(1, v.z), margin(-1, v.z)
	v.reach, v.radiusX, v.radiusY = margin(0, v.w), m.Radius*length(v.x, 0, v.x), m.Radius*length(v.y, 0, v.y)

	v.triangles, v.levels, v.fading, v.sent = m.Triangles, m.Levels, m.Fading && m.Opaque != 0, [destinations]classSet{}
	if !(detail > 0) {
		v.levels = nil
	}
	v.tolerance = 2 * detail / (max(width*length(v.x, 0, v.x), height*length(v.y, 0, v.y)) * m.Size)
	for c := range v.classes() {
		level := c.Level()
		speck := level > 0 && 2*m.Radius*detail <= unsortedPixels*v.levels.errors[level-1]*m.Size
		sorted := m.Transparent>>level&1 != 0 && !speck
		if sorted || c.Faded() && v.fading {
			v.sent[held] |= 1 << c
		}
		if !c.Faded() && (!sorted || m.Opaque>>level&1 != 0) {
			v.sent[direct] |= 1 << c
		}
	}
}

func (v *View) classes() Class { return Class(v.levels.Len()) * classesPerLevel }

// Holds reports whether the transparent parts of a class are left to an [Order].
func (v *View) Holds(c Class) bool { return v.sent[held].has(c) }

func dot(a *math32.Vector4, p *math32.Vector3) float32 { return (a.X*p.X + a.Y*p.Y) + (a.Z*p.Z + a.W) }

// largestScale returns the bits of the largest absolute scale, which compare as the floats do.
func (r *Row) largestScale() uint32 {
	return max(math.Float32bits(r.Scale.X)&^signBit, math.Float32bits(r.Scale.Y)&^signBit, math.Float32bits(r.Scale.Z)&^signBit)
}

// inView lists in index the rows whose bounding spheres can be inside, and returns their number.
//
// Whether an object is in view is as good as random, so the loop works on sign bits: a branch that
// the processor guesses wrong costs more than all the arithmetic.
func (v *View) inView(rows []Row, index *[PageSize]uint8) (n int) {
	bits := math.Float32bits
	for i := range rows {
		p, largest := &rows[i].Position, rows[i].largestScale()
		x, y, z, w, scale := dot(&v.x, p), dot(&v.y, p), dot(&v.z, p), dot(&v.w, p), math.Float32frombits(largest)
		right, top := w+scale*v.marginX, w+scale*v.marginY
		outside := (largest - 1) | bits(right-x) | bits(right+x) | bits(top-y) | bits(top+y) |
			bits(w+z+scale*v.marginNear) | bits(w-z+scale*v.marginFar)
		index[uint8(n)] = uint8(i)
		n += int(^outside / signBit)
	}
	return n
}

// Level returns the level for one object. last is as in [Page.History].
func (v *View) Level(r *Row, last *uint8) uint8 {
	if v.levels == nil {
		return 0
	}
	return v.levels.choose(r.allowed(&v.w, v.reach, v.tolerance), last)
}

// allCoarsest reports whether every row is so far away that it can keep the coarsest level. In a
// vast crowd most pages are, and this costs half of choosing. No scale may have its sign bit set.
func (v *View) allCoarsest(rows []Row) bool {
	w, limit, nearer := v.w, v.reach+v.levels.keepsCoarsest()/v.tolerance, uint32(0)
	for len(rows) > 0 && nearer&signBit == 0 {
		some := rows[:min(len(rows), 32)]
		for i := range some {
			s := &some[i].Scale
			largest := max(math.Float32bits(s.X), math.Float32bits(s.Y), math.Float32bits(s.Z))
			nearer |= math.Float32bits(dot(&w, &some[i].Position) - limit*math.Float32frombits(largest))
		}
		rows = rows[len(some):]
	}
	return nearer&signBit == 0
}

// allowed returns the error that goes unseen at the nearest point of an object.
func (r *Row) allowed(w *math32.Vector4, reach, tolerance float32) float32 {
	return (dot(w, &r.Position)/math.Float32frombits(r.largestScale()) - reach) * tolerance
}
