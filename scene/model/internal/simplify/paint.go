package simplify

import (
	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// paint changes the paints until the drawings round each have the mean colour and opacity of the reference.
// That makes up for whatever a look lacks: other metals, occlusion, glass in front.
func (b *baker) paint(r *reference) {
	const (
		rounds               = 2
		colorStep, alphaStep = 1.3, 0.7 // about the inverses of what a pixel gains by each
		inertia              = 0.5      // in pixels; a paint that few have seen changes less
		leastAlpha           = 0.02
	)
	lacks, weights := make([]trimesh.Color, len(b.paints)), make([]float32, len(b.paints))
	for range rounds {
		b.draw(r)
		clear(lacks)
		clear(weights)
		for i, fragments := range b.fragments {
			wanted, drawn := r.pictures[i].drawing, b.drawings[i]
			for _, at := range fragments {
				want, got := wanted[at.Pixel], drawn[at.Pixel]
				if want.A == 0 {
					continue
				}
				lack := trimesh.Color{RGB: want.RGB.Sub(got.RGB).Scale(colorStep / max(got.A, 0.2)), A: alphaStep * (want.A - got.A)}
				add := func(vertex uint32, weight float32) {
					paint := b.paintOf[vertex]
					lacks[paint], weights[paint] = lacks[paint].AddScaled(lack, weight), weights[paint]+weight
				}
				t := &b.mesh.Triangles[at.Triangle]
				add(t[0], at.Weights.X)
				add(t[1], at.Weights.Y)
				add(t[2], at.Weights.Z)
			}
		}
		// Where the outlines differ nothing is compared, so all make up for the mean of that.
		var all trimesh.Color
		var weight float32
		for k := range lacks {
			all, weight = all.AddScaled(lacks[k], 1), weight+weights[k]
		}
		mean := b.meanColor()
		rest := r.meanColor.Sub(mean.RGB).Scale(colorStep/max(mean.A, 0.2)).AddScaled(all.RGB, -1/max(weight, 1))
		for k, lack := range lacks {
			lack.RGB = lack.RGB.AddScaled(rest, weights[k])
			paint := b.paints[k].AddScaled(lack, 1/(weights[k]+inertia)).Clamped()
			if b.paints[k].RGB = paint.RGB; b.paints[k].A < 1 {
				b.paints[k].A = max(paint.A, leastAlpha)
			}
		}
	}
}

// draw draws the mesh from its fragments in each view of a reference, lit by the vertex as the renderer has it.
func (b *baker) draw(r *reference) {
	m, lit := b.mesh, make([]trimesh.Color, len(b.mesh.Vertices)) // with an alpha of 0 until it is needed
	b.resize(r)
	for i, fragments := range b.fragments {
		view, d := &r.pictures[i].View, b.drawings[i]
		clear(lit)
		for _, at := range fragments {
			t := &m.Triangles[at.Triangle]
			for _, v := range t {
				if lit[v].A == 0 {
					look, paint := &m.Materials[m.Vertices[v].Material], b.paints[b.paintOf[v]]
					s := raster.Sample{Material: look, Albedo: paint, Emissive: look.Emissive, Normal: m.Vertices[v].Normal, Finish: look.Physical.Factors}
					if look.Physical.Finished {
						s.Finish = look.Physical.Scaled(trimesh.ColorOf(m.Vertices[v].Finish))
					}
					lit[v] = trimesh.Color{RGB: view.Lit(&s).Sub(trimesh.Grey(backdrop)), A: paint.A}
				}
			}
			sum := lit[t[0]].Scale(at.Weights.X).AddScaled(lit[t[1]], at.Weights.Y).AddScaled(lit[t[2]], at.Weights.Z)
			d.blend(at.Pixel, trimesh.Color{RGB: sum.RGB, A: 1}, sum.A)
		}
	}
}
