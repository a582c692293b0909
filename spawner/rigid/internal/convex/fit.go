package convex

import (
	"math"
	"math/bits"
	"slices"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Tolerances of a fit, as shares of a half extent.
const (
	hullSlack = 0.03 // how far a point may stick out of the hull
	boxSlack  = 0.03 // how far a box's corner may be from the nearest point
	thinnest  = 0.01 // a flatter model is thickened to this
	// A sphere stands for a hull whose faces reach roundEnough of the way out to its corners. It
	// sticks out of those faces by at most sphereSlack.
	roundEnough, sphereSlack = 0.92, 0.05
)

// Fit returns the box, sphere or simplified hull that stands for the points. They must be finite,
// and not all the same.
func Fit(points []vec.V) *Shape {
	upright := enclose(points, vec.Quat{W: 1})
	if upright.fits(points) {
		return upright.shape()
	}
	frame := enclose(points, longAxes(points))
	if frame.thinAxes().Len2() == 2 { // a needle
		return frame.shape()
	}
	hull := newHull(frame, wrap(frame.normalised(points)))
	if turned := enclose(points, hull.squareAxes()); turned.fits(points) {
		return turned.shape()
	}
	if sphere := hull.asSphere(points, upright.centre); sphere != nil {
		return sphere
	}
	return hull
}

// crate is an oriented box around a model.
type crate struct {
	centre vec.V
	turn   vec.Quat
	axes   vec.Mat
	half   vec.V // at least the thinnest share of its greatest component
}

func enclose(points []vec.V, turn vec.Quat) *crate {
	c := &crate{turn: turn}
	c.axes.SetRotation(turn)
	var lo, hi vec.V
	for _, p := range points {
		p = c.axes.Dots(p.Sub(points[0]))
		lo, hi = lo.Min(p), hi.Max(p)
	}
	c.centre = points[0].Add(c.axes.Mul(lo.Add(hi).Scale(0.5)))
	half := hi.Sub(lo).Scale(0.5)
	c.half = half.Max(vec.Splat(thinnest * half.Greatest()))
	return c
}

// longAxes returns axes along which the points are long, wide and thin.
func longAxes(points []vec.V) vec.Quat {
	// farthestFrom ignores any distance along the given direction.
	farthestFrom := func(origin, along vec.V) (offset vec.V) {
		for _, p := range points {
			d := p.Sub(origin)
			if d = d.AddScaled(along, -d.Dot(along)); d.Len2() > offset.Len2() {
				offset = d
			}
		}
		return offset
	}
	tip := points[0].Add(farthestFrom(points[0], vec.V{}))
	long := farthestFrom(tip, vec.V{})
	x := long.Unit()
	wide := farthestFrom(tip, x)
	if wide.Len() < 1e-3*long.Len() {
		wide, _ = x.Tangents()
	}
	return vec.FromAxes(x, wide.Unit())
}

// thinAxes returns 1 for each axis that was thickened and 0 for the others.
func (c *crate) thinAxes() (thin vec.V) {
	for i, half := range c.half.Array() {
		if half <= thinnest*c.half.Greatest() {
			thin = thin.Add(vec.Axis(i))
		}
	}
	return thin
}

// unit maps the crate onto the cube from -1 to 1.
func (c *crate) unit(p vec.V) vec.V { return c.axes.Dots(p.Sub(c.centre)).Div(c.half) }

// normalised returns the points in the unit cube, where even a thin model is stout enough to wrap.
// A flat one is extruded to fill it.
func (c *crate) normalised(points []vec.V) []vec.V {
	thin := c.thinAxes()
	flat := thin != vec.V{}
	out := make([]vec.V, 0, len(points)*int(1+thin.Len2()))
	for _, p := range points {
		if p = c.unit(p); flat {
			p = p.Sub(p.Mul(thin))
			out = append(out, p.Add(thin), p.Sub(thin))
		} else {
			out = append(out, p)
		}
	}
	return out
}

// fits reports whether every corner of the crate has a point close to it.
func (c *crate) fits(points []vec.V) bool {
	var found uint8 // a bit for each corner
	thin := c.thinAxes()
	for _, p := range points {
		// A point of a flat model stands for the corners on both sides of it.
		if p = c.unit(p); p.Abs().Max(thin).Least() >= 1-boxSlack {
			p = p.Sub(p.Mul(thin)).Add(thin)
			found |= 1 << (vec.Negative(p.X) | vec.Negative(p.Y)<<1 | vec.Negative(p.Z)<<2)
		}
	}
	return bits.OnesCount8(found) == 8>>int(thin.Len2())
}

func (c *crate) shape() *Shape {
	s := NewBox(c.half)
	s.Centre, s.Turn = c.centre, c.turn
	return s
}

// squareAxes returns the axes, in the model's frame, that the hull has if it is a box.
func (s *Shape) squareAxes() vec.Quat {
	x := s.faces[0].Normal
	for _, f := range s.faces {
		if along := f.Normal.Dot(x); vec.Abs(along) < 0.1 {
			return s.Turn.Mul(vec.FromAxes(x, f.Normal.AddScaled(x, -along).Unit()))
		}
	}
	return s.Turn
}

// asSphere returns the sphere about centre that the hull of the points nearly is, or nil.
func (s *Shape) asSphere(points []vec.V, centre vec.V) *Shape {
	var outer float32
	for _, p := range points {
		outer = max(outer, p.Sub(centre).Len())
	}
	inner, local := outer, s.Turn.Inverse().Rotate(centre.Sub(s.Centre))
	for _, f := range s.faces {
		inner = min(inner, f.Offset-f.Normal.Dot(local))
	}
	if inner < roundEnough*outer {
		return nil
	}
	sphere := NewSphere(min(outer, inner+sphereSlack*outer))
	sphere.Centre = centre
	return sphere
}

// wrap returns a hull that leaves no point more than hullSlack outside any face, by adding the
// worst point until none is left or the hull is full. It overwrites points.
func wrap(points []vec.V) *polytope {
	p := newPolytope()
	p.start(vec.Axis(0), func(dir vec.V) vec.V { return farthest(points, dir) })
	points = outline(points)
	// A point is measured again only if it could be the worst. Past a sharp corner its height was
	// less than its distance, so allow for more.
	heights := slices.Repeat([]float64{math.Inf(1)}, len(points))
	for len(p.verts) < maxVertices {
		worst, worstHeight := -1, hullSlack
		for i, point := range points {
			if 1.25*heights[i] <= worstHeight {
				continue
			}
			if heights[i] = p.height(point); heights[i] > worstHeight {
				worst, worstHeight = i, heights[i]
			}
		}
		if worst < 0 {
			break
		}
		p.add(points[worst])
	}
	return &p
}

// outline thins out a large model in the unit cube to the first and last point along x in each column
// of a fine grid.
func outline(points []vec.V) []vec.V {
	const side = 192
	if len(points) <= 2*side*side {
		return points
	}
	cell := func(x float32) int { return min(max(int((x+1)*side/2), 0), side-1) }
	type column struct {
		first, last vec.V
		used        bool
	}
	columns := make([]column, side*side)
	for _, p := range points {
		switch c := &columns[cell(p.Y)*side+cell(p.Z)]; {
		case !c.used:
			*c = column{p, p, true}
		case p.X < c.first.X:
			c.first = p
		case p.X > c.last.X:
			c.last = p
		}
	}
	points = points[:0]
	for _, c := range columns {
		if c.used {
			points = append(points, c.first, c.last)
		}
	}
	return points
}
