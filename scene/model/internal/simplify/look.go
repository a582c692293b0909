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
	gains   map[*trimesh.Material]vec // that make a physical look as bright as each material, in the pictures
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
	l.takeFinish(r, layer)
	for s := range r.samples {
		if layerOf(s.Material) == layer {
			l.albedo = l.albedo.AddScaled(l.albedoFor(s), 1/all)
		}
	}
	return l
}

// takeFinish makes the look physical if most of its layer is, with the mean roughness and metalness.
// Bright samples count for more, since theirs are what shows.
func (l *look) takeFinish(r *reference, layer int) {
	var count int
	var weights, roughness, metallic float32
	for s := range r.samples {
		if layerOf(s.Material) == layer && s.Material.Physical.Enabled {
			weight := s.Albedo.RGB.Sum() + 0.1
			count, weights = count+1, weights+weight
			roughness, metallic = roughness+weight*s.Finish.Roughness, metallic+weight*s.Finish.Metallic
		}
	}
	if count <= l.samples/2 {
		return
	}
	const leastRoughness = 0.7 // about what the renderer gives so small an object anyway, and cheaper to draw
	f := trimesh.Finish{Occlusion: 1, Roughness: max(roughness/weights, leastRoughness), Metallic: metallic / weights}
	if (f.Roughness > 0.85 || l.Blended) && f.Metallic < 0.1 { // a matte one is cheaper
		f.Roughness, f.Metallic = 1, 0
	}
	l.Physical = trimesh.Physical{Enabled: true, PerVertex: true, Factors: f, EmissiveStrength: 1}
	l.Specular, l.Shininess = vec{}, 0
	l.gains = l.findGains(r, layer)
}

// findGains lights samples both as they are and as the look would show them.
func (l *look) findGains(r *reference, layer int) map[*trimesh.Material]vec {
	const stride = 3
	sums := map[*trimesh.Material][2]vec{}
	for i := range r.pictures {
		p := &r.pictures[i]
		for k := 0; k < len(p.samples); k += stride {
			if s := &p.samples[k]; layerOf(s.Material) == layer {
				shown := raster.Sample{Material: &l.Material, Albedo: l.albedoFor(s), Emissive: l.Emissive, Normal: s.Normal, Finish: l.Physical.Factors}
				var own vec
				paint(&own, &p.View, &s.Sample)
				sum, alpha := sums[s.Material], shown.Albedo.A
				sums[s.Material] = [2]vec{sum[0].Add(own).Add(trimesh.Grey(alpha * backdrop)), sum[1].AddScaled(p.Lit(&shown), alpha)}
			}
		}
	}
	gains := map[*trimesh.Material]vec{}
	for material, sum := range sums {
		own, shown := sum[0].Add(trimesh.Grey(0.1)), sum[1].Add(trimesh.Grey(0.1))
		gains[material] = vec{X: own.X / shown.X, Y: own.Y / shown.Y, Z: own.Z / shown.Z}
	}
	return gains
}

func white() trimesh.Color { return trimesh.Color{RGB: trimesh.Grey(1), A: 1} }

// albedoFor returns the albedo that makes the look about as bright as a sample of another material.
func (l *look) albedoFor(s *sample) trimesh.Color {
	albedo := s.Albedo
	switch color, alpha := s.asBlended(); {
	case l.Physical.Enabled:
		light := raster.Linear(color).Sub(raster.Linear(l.Emissive))
		albedo = trimesh.Color{RGB: raster.Encoded(light.Scale(1 / raster.MeanGain(l.Physical.Factors))), A: alpha}
		if gain, known := l.gains[s.Material]; known {
			albedo.RGB = albedo.RGB.Mul(gain).Min(trimesh.Grey(1))
		}
	case s.Emissive != l.Emissive || s.Material.Unlit != l.Unlit || s.Material.Physical.Enabled:
		albedo = trimesh.Color{RGB: color.Sub(l.Emissive).Scale(1 / lightOn(&l.Material)), A: alpha}
	}
	if !l.Blended {
		albedo.A = 1
	}
	return albedo
}

// asBlended returns the mean colour and the alpha with which plain blending looks like the sample.
func (s *sample) asBlended() (color vec, alpha float32) {
	if s.Material.Physical.Transmission == 0 {
		return s.meanColor(), s.Albedo.A
	}
	const reflections = 0.2 // about the most that clear glass shows of the lights
	own := s.meanColor().Max(trimesh.Grey(reflections))
	through := s.Through().Mul(trimesh.Grey(1).Sub(own))
	alpha = 1 - through.Sum()/3
	return own.AddScaled(through.Sub(trimesh.Grey(1-alpha)), backdrop).Scale(1 / alpha).Min(trimesh.Grey(1)), alpha * s.Albedo.A
}

// meanColor returns the colour of a sample, whichever way it faces.
func (s *sample) meanColor() vec {
	if s.Material.Physical.Enabled {
		return raster.Encoded(s.MeanLinear())
	}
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
