package spatial

import (
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
)

const (
	fanout    = 8
	maxLevels = 8 // enough for the 2²⁴ slots that a pool can have
)

// bounds are those of fanout neighbours among the sorted items, or among the bounds of the level below.
type bounds struct {
	box   geom.Box // round the positions
	scale float32  // the largest
}

func (b *bounds) include(c *bounds) {
	b.box.Include(&c.box)
	if c.scale > b.scale {
		b.scale = c.scale
	}
}

// MakeBoxes does what the first Cast or Nearest after Sort would.
func (x *Index) MakeBoxes() {
	if x.height > 0 || x.sorted == 0 {
		return
	}
	for n := x.sorted; x.height == 0 || n > fanout; x.height++ {
		level := x.levels[x.height][:(n+fanout-1)/fanout]
		for i := range level {
			level[i] = bounds{box: geom.Empty()}
		}
		for i := range n {
			if x.height > 0 {
				level[i/fanout].include(&x.levels[x.height-1][i])
			} else if it := &x.items[i]; it.finite() {
				level[i/fanout].include(&bounds{geom.Point(it.Position), it.Scale})
			}
		}
		x.levels[x.height], n = level, len(level)
	}
}

func (x *Index) widenBoxes(item int) {
	it := &x.items[item]
	for _, level := range x.levels[:x.height] {
		item /= fanout
		b := &level[item]
		if p := geom.Point(it.Position); b.box.Contains(&p) && it.Scale <= b.scale {
			return
		}
		b.include(&bounds{geom.Point(it.Position), it.Scale})
	}
}

// search has scan look at the runs of items whose bounds are nearer than *limit, nearest first. scan may lower the limit.
func (x *Index) search(limit *float64, distance func(*bounds) float64, scan func([]Item)) {
	scan(x.items[x.sorted:])
	if x.MakeBoxes(); x.height > 0 {
		x.descend(x.height-1, 0, limit, distance, scan)
	}
}

func (x *Index) descend(level, first int, limit *float64, distance func(*bounds) float64, scan func([]Item)) {
	var near [fanout]struct {
		distance float64
		first    int
	}
	n := 0
	for i := first; i < min(first+fanout, len(x.levels[level])); i++ {
		if d := distance(&x.levels[level][i]); d < *limit {
			k := n
			for n++; k > 0 && near[k-1].distance > d; k-- {
				near[k] = near[k-1]
			}
			near[k].distance, near[k].first = d, i*fanout
		}
	}
	for _, child := range near[:n] {
		switch {
		case child.distance >= *limit:
			return
		case level > 0:
			x.descend(level-1, child.first, limit, distance, scan)
		default:
			scan(x.items[child.first:min(child.first+fanout, x.sorted)])
		}
	}
}

// justOver turns a limit that is included into one that is not.
func justOver(limit float64) float64 { return math.Nextafter(limit, math.Inf(1)) }

// Nearest calls accept for items ever nearer to point, within radius, and passes over those that it refuses.
func (x *Index) Nearest(point math32.Vector3, radius float32, accept func(slot int32, distance float32) bool) {
	if radius < 0 {
		return
	}
	limit := justOver(float64(radius) * float64(radius))
	scan := func(items []Item) {
		for i := range items {
			if d := squaredDistance(&point, &items[i].Position); d < limit && accept(items[i].Slot, float32(math.Sqrt(d))) {
				limit = d
			}
		}
	}
	// Among evenly spread items, the cells round the point mostly hold the answer, and are quicker than the boxes.
	if len(x.grids) == 1 {
		near := min(radius, x.grids[0].driftLimit)
		x.runs(new(geom.Point(point).Grown(near*1.0001)), scan)
		if limit <= justOver(float64(near)*float64(near)) {
			return
		}
	}
	x.search(&limit, func(b *bounds) float64 {
		x, y, z := gap(point.X, b.box.Min.X, b.box.Max.X), gap(point.Y, b.box.Min.Y, b.box.Max.Y), gap(point.Z, b.box.Min.Z, b.box.Max.Z)
		return x*x + y*y + z*z
	}, scan)
}

// gap returns how far v is outside an interval. Comparing bits spares a branch.
func gap(v, low, high float32) float64 {
	below, above := math.Float64bits(float64(low)-float64(v)), math.Float64bits(float64(v)-float64(high))
	return math.Float64frombits(uint64(max(0, int64(below), int64(above))))
}

// Cast calls hit for each item whose sphere a ray may enter within length, where radius is that of an item of
// scale 1. The direction is of length 1. hit returns the length from then on.
func (x *Index) Cast(origin, direction math32.Vector3, length, radius float32, hit func(slot int32, length float32) float32) {
	ray, limit := geom.NewRay(origin, direction), justOver(float64(length))
	// Worlds are mostly flat, so the upright plane that holds the ray rules out most items.
	side := math32.Vector3{X: 1}
	if direction.X != 0 || direction.Z != 0 {
		side = geom.Wide(direction).Cross(geom.Vector{Y: 1}).Unit().Narrow()
	}
	x.search(&limit, func(b *bounds) float64 {
		box := b.box.Grown(b.scale * radius)
		if d, ok := ray.Box(&box, length); ok {
			return float64(d)
		}
		return math.Inf(1)
	}, func(items []Item) {
		for i := 0; ; i++ {
			if i += firstOnPlane(items[i:], &origin, &side, radius); i == len(items) {
				return
			}
			if it := &items[i]; crosses(it, origin, direction, length, radius) {
				length = hit(it.Slot, length)
				limit = justOver(float64(length))
			}
		}
	})
}

// firstOnPlane returns the index of the first item whose sphere touches an upright plane, or their number.
func firstOnPlane(items []Item, point, normal *math32.Vector3, radius float32) int {
	px, pz, nx, nz := point.X, point.Z, normal.X, normal.Z
	radius *= 1.1 // covers rounding out to a million radii, beyond which a float32 direction cannot aim
	for i := range items {
		it := &items[i]
		if d, r := (it.Position.X-px)*nx+(it.Position.Z-pz)*nz, it.Scale*radius; d*d <= r*r {
			return i
		}
	}
	return len(items)
}

// crosses reports whether a ray passes through an item's sphere.
func crosses(it *Item, origin, direction math32.Vector3, length, radius float32) bool {
	to, d, r := geom.Wide(it.Position).Minus(geom.Wide(origin)), geom.Wide(direction), float64(it.Scale)*float64(radius)
	off := to.Minus(d.Scaled(min(max(to.Dot(d), 0), float64(length))))
	return off.Dot(off) <= r*r
}
