package convex

import (
	"math"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// Toward returns the outward normal at the point of the surface nearest to p, and p's height above it.
func (s *Shape) Toward(p vec.V) (normal vec.V, distance float32) {
	switch s.Kind {
	case Sphere:
		return p.Unit(), p.Len() - s.Radius
	case Triangle:
		return s.towardTriangle(p)
	case Box:
		if out := p.Sub(p.Min(s.half).Max(s.half.Neg())); out.Len2() > 1e-30 {
			return out.Unit(), out.Len()
		}
	}
	distance = -math.MaxFloat32
	for i := range s.faces {
		if f := &s.faces[i]; f.Height(p) > distance {
			normal, distance = f.Normal, f.Height(p)
		}
	}
	if distance <= 0 {
		return normal, distance
	}
	// Outside, p is either straight above the face that it is highest over, or nearest to an edge.
	var offset vec.V
	nearest2 := float32(math.MaxFloat32)
	for i := range s.faces {
		f := &s.faces[i]
		height := f.Height(p)
		if height <= 0 {
			continue
		}
		above, from := true, s.verts[f.loop[len(f.loop)-1]]
		for _, k := range f.loop {
			edge, d := s.verts[k].Sub(from), p.Sub(from)
			if edge.Cross(d).Dot(f.Normal) < 0 {
				above = false
				if d = d.AddScaled(edge, -min(max(d.Dot(edge)/edge.Len2(), 0), 1)); d.Len2() < nearest2 {
					offset, nearest2 = d, d.Len2()
				}
			}
			from = s.verts[k]
		}
		if above {
			return f.Normal, height
		}
	}
	if offset.Len() <= distance { // on the surface, to within rounding
		return normal, distance
	}
	return offset.Unit(), offset.Len()
}

// Raycast returns where the ray from + t·along enters a solid, for t up to limit, and the normal
// there. A ray that starts inside does not enter.
func (s *Shape) Raycast(from, along vec.V, limit float32) (t float32, normal vec.V, ok bool) {
	if s.Kind == Sphere {
		// Measuring from the nearest point of the ray keeps a distant sphere exact.
		middle := -from.Dot(along) / along.Len2()
		nearest := from.AddScaled(along, middle)
		back := vec.Sqrt((s.Radius*s.Radius - nearest.Len2()) / along.Len2())
		t = middle - back
		return t, nearest.AddScaled(along, -back).Unit(), t >= 0 && t <= limit
	}
	t = -1
	for i := range s.faces {
		f := &s.faces[i]
		switch height, rate := f.Height(from), f.Normal.Dot(along); {
		case rate > 0:
			limit = min(limit, -height/rate)
		case rate == 0 && height > 0:
			return 0, normal, false
		case rate < 0 && -height/rate > t:
			t, normal = -height/rate, f.Normal
		}
	}
	return t, normal, t >= 0 && t <= limit
}
