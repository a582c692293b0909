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
	x.search(&limit, func(b *bounds) float64 {
		nearest := math32.Vector3{
			X: max(b.box.Min.X, min(point.X, b.box.Max.X)),
			Y: max(b.box.Min.Y, min(point.Y, b.box.Max.Y)),
			Z: max(b.box.Min.Z, min(point.Z, b.box.Max.Z)),
		}
		return squaredDistance(&point, &nearest)
	}, func(items []Item) {
		for i := range items {
			if d := squaredDistance(&point, &items[i].Position); d < limit && accept(items[i].Slot, float32(math.Sqrt(d))) {
				limit = d
			}
		}
	})
}

// Cast calls hit for each item whose sphere a ray may enter within length, where radius is that of an item of
// scale 1. The direction is of length 1. hit returns the length from then on.
func (x *Index) Cast(origin, direction math32.Vector3, length, radius float32, hit func(slot int32, length float32) float32) {
	ray, limit := geom.NewRay(origin, direction), justOver(float64(length))
	x.search(&limit, func(b *bounds) float64 {
		box := b.box.Grown(b.scale * radius)
		if d, ok := ray.Box(&box, length); ok {
			return float64(d)
		}
		return math.Inf(1)
	}, func(items []Item) {
		for i := 0; ; i++ {
			if i += firstCrossed(items[i:], &origin, &direction, length, radius); i == len(items) {
				return
			}
			if items[i].finite() {
				length = hit(items[i].Slot, length)
				limit = justOver(float64(length))
			}
		}
	})
}

// firstCrossed returns the index of the first item whose sphere the ray may enter, or their number.
func firstCrossed(items []Item, origin, direction *math32.Vector3, length, radius float32) int {
	const rounding = 1e-12 // the square of the error in the distance from the ray, for each unit along it
	ox, oy, oz, dx, dy, dz := origin.X, origin.Y, origin.Z, direction.X, direction.Y, direction.Z
	for i := range items {
		it := &items[i]
		x, y, z, r := it.Position.X-ox, it.Position.Y-oy, it.Position.Z-oz, it.Scale*radius
		along := x*dx + y*dy + z*dz
		x, y, z = x-along*dx, y-along*dy, z-along*dz
		if x*x+y*y+z*z <= 1.1*r*r+16*rounding*along*along && along >= -r && along-r <= length*1.0001 {
			return i
		}
	}
	return len(items)
}
