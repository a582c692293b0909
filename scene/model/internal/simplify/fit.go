package simplify

import (
	"context"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// fit returns m with its points moved so that its pictures are more like the reference's. With a look for
// each of m's materials it follows the borders between colours too, and without only the outline.
//
// It descends the squared difference of the blurred pictures: wherever one triangle ends in front of
// something else, it grows by as much as more of it is wanted nearby. So what a level cannot follow,
// such as a spike or a gap, is made up for close by, and the level covers as much as the full mesh.
func (r *reference) fit(ctx context.Context, f *raster.Frame, m *trimesh.Mesh, looks []look, rounds int) *trimesh.Mesh {
	fitted := *m
	fitted.Points = slices.Clone(m.Points)
	s := fitter{Frame: f, mesh: &fitted, looks: looks, pushes: make([]push, len(m.Points)), coverWeight: 0.7 * r.contrast}
	if looks != nil {
		s.faces, s.seen, s.lit = make([]shade, len(m.Triangles)), make([]shade, len(m.Triangles)), make([]vec, len(m.Triangles))
	}
	for round := range rounds {
		s.colored = looks != nil && round > 0 // the first round finds the colours
		for i := range r.pictures {
			f.Draw(ctx, &fitted, &r.pictures[i].View)
			s.compare(&r.pictures[i])
			s.pushEdges()
		}
		step := float32(2.2)
		if round == rounds-1 {
			step = 1
		}
		inertia := 2 * s.coverWeight * s.coverWeight // a point that few pixels have seen moves less
		for p := range s.pushes {
			push := &s.pushes[p]
			fitted.Points[p] = fitted.Points[p].AddScaled(push.sum, step/(r.scale*(push.weight+inertia)))
			push.sum, push.weight = push.sum.Scale(.3), 0
		}
		for t := range s.seen {
			s.seen[t].add(&looks[m.Vertices[m.Triangles[t][0]].Material].mean, 1e-3)
			s.faces[t], s.seen[t] = s.seen[t].mean(), shade{}
		}
	}
	return &fitted
}

type fitter struct {
	*raster.Frame
	mesh        *trimesh.Mesh
	looks       []look
	colored     bool
	coverWeight float32 // of a pixel's cover against its colour
	pushes      []push  // by point

	// By triangle:
	faces []shade // the reference's mean shade where it lay in the last round
	seen  []shade // the sum for this round
	lit   []vec   // in this view

	// By pixel, with the weighted cover for alpha:
	drawn, wanted, rows []trimesh.Color
}

// A push is a weighted sum of the moves, in pixels, that are asked of a point.
type push struct {
	sum    vec
	weight float32
}

// reach is the radius of the blur, under raster.Margin.
const reach = 2

// compare sets drawn to the frame, and wanted to what the picture has more of round each pixel.
func (s *fitter) compare(p *picture) {
	s.drawn, s.wanted, s.rows = zeroed(s.drawn, len(p.cover)), zeroed(s.wanted, len(p.cover)), zeroed(s.rows, len(p.cover))
	if s.looks != nil {
		s.shadeFaces(p)
	}
	opacity := [4]float32{raster.Blended: 0.7 * s.coverWeight, raster.Solid: s.coverWeight}
	for at, cover := range s.Cover {
		s.drawn[at].A = opacity[cover&3]
		s.wanted[at].A = opacity[p.cover[at]&3] - s.drawn[at].A
		if s.colored {
			s.wanted[at].RGB = p.color[at].Sub(s.drawn[at].RGB)
		}
	}
	// The margins are empty, so a sum may run on from one row into the next.
	var sum trimesh.Color
	for at := reach + 1; at < len(s.wanted)-reach; at++ {
		sum = sum.AddScaled(s.wanted[at+reach].AddScaled(s.wanted[at-reach-1], -1), 1)
		s.rows[at] = sum
	}
	w := s.Width
	for at := w; at < len(s.wanted)-reach*w; at++ {
		s.wanted[at] = s.wanted[at-w].AddScaled(s.rows[at+reach*w], 1)
		if at >= (reach+1)*w {
			s.wanted[at] = s.wanted[at].AddScaled(s.rows[at-(reach+1)*w], -1)
		}
	}
}

// shadeFaces draws each triangle in one colour, and notes what the picture shows in its place.
func (s *fitter) shadeFaces(p *picture) {
	for t, face := range s.faces {
		look := &s.looks[s.mesh.Vertices[s.mesh.Triangles[t][0]].Material]
		s.lit[t] = p.Lit(&raster.Sample{Material: &look.Material, Albedo: face.albedo, Emissive: look.Emissive, Normal: face.normal}).Sub(trimesh.Grey(backdrop))
	}
	shade := func(layer int, pixel, t uint32, alpha float32) {
		if full := p.at(layer, pixel); full != nil {
			s.seen[t].add(&shade{s.looks[layer].albedoFor(full), full.Normal, 1}, 1)
		}
		if color := &s.drawn[pixel].RGB; s.colored {
			*color = color.AddScaled(s.lit[t].Sub(*color), alpha)
		}
	}
	for at, cover := range s.Cover {
		if cover == raster.Solid {
			shade(solid, uint32(at), s.Triangle[at], 1)
		}
	}
	for _, at := range s.Blended {
		shade(blended, at.Pixel, at.Triangle, s.faces[at.Triangle].albedo.A)
	}
}

func (s *fitter) pushEdges() {
	for y := raster.Margin - 1; y < s.Height-raster.Margin; y++ {
		for x := raster.Margin - 1; x < s.Width-raster.Margin; x++ {
			at := y*s.Width + x
			if s.differ(at, at+1) {
				s.pushEdge(x, y, 1, 0, s.Right)
			}
			if s.differ(at, at+s.Width) {
				s.pushEdge(x, y, 0, 1, s.Up)
			}
		}
	}
}

func (s *fitter) differ(a, b int) bool {
	return s.Cover[a] != s.Cover[b] || s.colored && s.Cover[a] != raster.Empty && s.Triangle[a] != s.Triangle[b]
}

// pushEdge moves the edge between a pixel and its neighbour, which belongs to the nearer triangle.
func (s *fitter) pushEdge(x, y, dx, dy int, outwards vec) {
	front, back := y*s.Width+x, (y+dy)*s.Width+x+dx
	if s.Cover[back] > s.Cover[front] || s.Nearness[back] > s.Nearness[front] {
		front, back, x, y, outwards = back, front, x+dx, y+dy, outwards.Scale(-1)
	}
	step := s.drawn[front].AddScaled(s.drawn[back], -1)
	stiffness := step.Dot(step)
	if stiffness < 0.05*s.coverWeight*s.coverWeight {
		return
	}
	move := outwards.Scale(step.Dot(s.wanted[front].AddScaled(s.wanted[back], 1)) / (2 * (2*reach + 1)))
	weights := s.Fragment(s.Triangle[front], x, y).Weights
	corners := s.mesh.Corners(s.mesh.Triangles[s.Triangle[front]])
	for k, weight := range [3]float32{weights.X, weights.Y, weights.Z} {
		push := &s.pushes[corners[k]]
		push.sum, push.weight = push.sum.AddScaled(move, weight), push.weight+weight*stiffness
	}
}

// enlarged returns m scaled about its middle so that it covers the given number of times as much.
func enlarged(m *trimesh.Mesh, cover float32) *trimesh.Mesh {
	var middle vec
	var area float32
	for _, t := range m.Triangles {
		weight := m.Cross(t).Length()
		area += 3 * weight
		for _, p := range m.Corners(t) {
			middle = middle.AddScaled(m.Points[p], weight)
		}
	}
	middle = middle.Scale(1 / area)
	out, scale := *m, trimesh.Sqrt(cover)
	out.Points = make([]vec, len(m.Points))
	for i, p := range m.Points {
		out.Points[i] = middle.AddScaled(p.Sub(middle), scale)
	}
	return &out
}
