package rigid

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// bounds is an axis-aligned box.
type bounds struct{ lo, hi vec.V }

func boundsOf(solid *convex.Shape, pos vec.V, axes *vec.Mat) bounds {
	lo, hi := solid.Bounds(axes)
	return bounds{pos.Add(lo), pos.Add(hi)}
}

func around(p vec.V, radius float32) bounds { return bounds{p, p}.grown(radius) }

func (b bounds) grown(by float32) bounds {
	return bounds{b.lo.Sub(vec.Splat(by)), b.hi.Add(vec.Splat(by))}
}

// swept returns the box round all that b passes through on its way.
func (b bounds) swept(travel vec.V) bounds {
	ahead := travel.Max(vec.V{})
	return bounds{b.lo.Add(travel.Sub(ahead)), b.hi.Add(ahead)}
}

func (b bounds) holds(p vec.V) bool { return p.Sub(b.lo).Min(b.hi.Sub(p)).Least() >= 0 }

// overlaps takes one sign bit for six comparisons that no processor could predict.
func (b *bounds) overlaps(c *bounds) bool {
	return b.hi.Sub(c.lo).AnyNegative()|c.hi.Sub(b.lo).AnyNegative() == 0
}

// gapTo returns the widest gap between two boxes along any axis.
func (b *bounds) gapTo(c *bounds) float32 { return -b.hi.Sub(c.lo).Min(c.hi.Sub(b.lo)).Least() }

func (b bounds) box() geom.Box { return geom.Box{Min: math32.Vector3(b.lo), Max: math32.Vector3(b.hi)} }
