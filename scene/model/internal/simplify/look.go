package simplify

import (
	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A look is one untextured material that stands in for all those of a layer.
type look struct {
	trimesh.Material
	albedo  trimesh.Color // the layer's mean
	samples int
}

// newLook gives a layer the emission and gloss that it has on average.
func (r *reference) newLook(layer int) look {
	l := look{Material: trimesh.Material{Color: white(), Blended: layer == blended}}
	var all, unlit, specular float32
	var emissive, gloss vec
	for s := range r.samples {
		if layerOf(s.Material) != layer {
			continue
		}
		all++
		emissive = emissive.Add(s.Emissive)
		if s.Material.Unlit {
			unlit++
		} else { // the light in a highlight falls with its exponent
			gloss = gloss.AddScaled(s.Material.Specular, 1/(max(s.Material.Shininess, 1)+1))
			specular += s.Material.Specular.Sum()
		}
	}
	const faint = 0.02 // a sum of three channels
	l.samples, l.Unlit = int(all), unlit > all/2
	if emissive.Sum() > faint*all {
		l.Emissive = emissive.Scale(1 / all)
	}
	if gloss.Sum() > faint*all {
		l.Shininess = specular/gloss.Sum() - 1
		l.Specular = gloss.Scale((l.Shininess + 1) / all)
	}
	for s := range r.samples {
		if layerOf(s.Material) == layer {
			l.albedo = l.albedo.AddScaled(l.albedoFor(s), 1/all)
		}
	}
	return l
}

func white() trimesh.Color { return trimesh.Color{RGB: trimesh.Grey(1), A: 1} }

// albedoFor returns the albedo that makes the look about as bright as a sample of another material.
func (l *look) albedoFor(s *sample) trimesh.Color {
	albedo := s.Albedo
	if s.Emissive != l.Emissive || s.Material.Unlit != l.Unlit {
		albedo.RGB = s.meanColor().Sub(l.Emissive).Scale(1 / lightOn(&l.Material))
	}
	if !l.Blended {
		albedo.A = 1
	}
	return albedo
}

// meanColor returns the colour of a sample, whichever way it faces.
func (s *sample) meanColor() vec {
	return s.Emissive.AddScaled(s.Albedo.RGB, lightOn(s.Material)).Min(trimesh.Grey(1))
}

func lightOn(m *trimesh.Material) float32 {
	if m.Unlit {
		return 1
	}
	return raster.MeanLight
}

// A shade is a weighted sum of samples.
type shade struct {
	albedo trimesh.Color
	normal vec
	weight float32
}

func (s *shade) add(o *shade, weight float32) {
	s.albedo, s.normal = s.albedo.AddScaled(o.albedo, weight), s.normal.AddScaled(o.normal, weight)
	s.weight += o.weight * weight
}

func (s *shade) meanAlbedo() trimesh.Color { return s.albedo.Scale(1 / s.weight) }

func (s *shade) mean() shade { return shade{s.meanAlbedo(), s.normal.Unit(), 1} }
