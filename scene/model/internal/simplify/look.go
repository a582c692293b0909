package simplify

import (
	"iter"

	"github.com/respawn/respawn/scene/model/internal/simplify/raster"
	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A look is one untextured material that stands in for all those of a layer. It has their mean colour,
// and is painted unless that is their only one.
type look = trimesh.Material

// smooth reports whether a look has a normal for each vertex. Only a physical one is then lit by the vertex;
// the others are if each triangle is flat.
func smooth(l *look) bool { return l.Physical.Enabled }

// sheenTone is about how much a sheen adds to a tone.
const sheenTone = 0.4

// albedoFor returns about the albedo that gives a look a tone.
func albedoFor(tone trimesh.Color, l *look) trimesh.Color {
	if tone.RGB = tone.RGB.Sub(l.Emissive).AddScaled(l.Physical.Sheen, -sheenTone); !l.Blended {
		tone.A = 1
	}
	return tone.Clamped()
}

// cloth follows the layers among the materials of a baked level. Its sheen is bright where others are dark,
// which no colour makes up for.
const cloth = blended + 1

// The shares of the cloth's sheen that baked levels have. The folds that they lack even out the rest, which goes to their colour.
const smallSheen, largeSheen = 0.5, 0.75

// looks are the materials of a baked level.
type looks struct {
	all          [cloth + 1]look
	glass, cloth bool // there is enough of it to count; if not, its colour is painted on what is solid
}

// of returns the look that stands in for a material.
func (ls *looks) of(m *trimesh.Material) uint32 {
	if ls.cloth && !m.Blended && m.Physical.Sheen != (vec{}) {
		return cloth
	}
	return uint32(layerOf(m))
}

func (r *reference) looks() *looks {
	const enough = 0.1 // of what the mesh covers
	ls, sheens, panes := new(looks), 0, 0
	for s := range r.samples {
		if s.Material.Physical.Sheen.Sum() > 0.3 {
			sheens++
		}
		if s.Material.Blended {
			panes++
		}
	}
	ls.glass, ls.cloth = float32(r.glass) > enough*float32(r.covered), float32(sheens) > enough*float32(r.covered)
	for k := range ls.all {
		ls.all[k] = meanLook(func(yield func(*sample) bool) {
			r.samples(func(s *sample) bool { return ls.of(s.Material) != uint32(k) || yield(s) })
		}, k)
	}
	ls.all[solid].Painted = ls.all[solid].Painted || !ls.glass && panes > 0
	return ls
}

// meanLook returns the look with the emission and finish that samples have on average.
func meanLook(samples iter.Seq[*sample], layer int) look {
	var sheen trimesh.Color // with its roughness
	var all, unlit, physical, specular, bright, roughness, metallic, squares float32
	var emissive, gloss, tone vec
	var albedo trimesh.Color
	for s := range samples {
		own := s.tone()
		all, emissive = all+1, emissive.Add(s.Emissive)
		albedo = albedo.AddScaled(trimesh.Color{RGB: s.Albedo.RGB, A: own.A}, 1)
		tone, squares = tone.Add(own.RGB), squares+own.RGB.Dot(own.RGB)+own.A*own.A
		switch {
		case s.Material.Unlit:
			unlit++
		case s.Material.Physical.Enabled: // bright samples count for more, since theirs is what shows
			weight := s.Albedo.RGB.Sum() + 0.1
			sheen = sheen.AddScaled(trimesh.Color{RGB: s.Material.Physical.Sheen, A: s.Material.Physical.SheenRoughness}, 1)
			physical, bright = physical+1, bright+weight
			roughness, metallic = roughness+weight*s.Finish.Roughness, metallic+weight*s.Finish.Metallic
		default: // the light in a highlight falls with its exponent
			gloss = gloss.AddScaled(s.Material.Specular, 1/(max(s.Material.Shininess, 1)+1))
			specular += s.Material.Specular.Sum()
		}
	}

	const faint, leastVariance = 0.02, 0.001 // sums over the channels
	each := 1 / max(all, 1)
	albedo, tone = albedo.Scale(each), tone.Scale(each)
	l := look{Color: trimesh.ColorOf(albedo.Bytes()), Blended: layer == blended, Unlit: unlit > all/2}
	l.Painted = layer == cloth || squares*each-tone.Dot(tone)-albedo.A*albedo.A > leastVariance
	if emissive.Sum() > faint*all {
		l.Emissive = emissive.Scale(each)
	}
	if physical > all/2 {
		l.Physical = finishFor(roughness/bright, metallic/bright, l.Blended)
		if layer == cloth {
			l.Physical.Sheen, l.Physical.SheenRoughness = sheen.RGB.Scale(smallSheen*each), sheen.A*each
		}
	} else if gloss.Sum() > faint*all {
		l.Shininess = specular/gloss.Sum() - 1
		l.Specular = gloss.Scale((l.Shininess + 1) * each)
	}
	return l
}

// mirrored returns the share of the light round the mesh that its polished metal mirrors.
func (r *reference) mirrored() (share float32) {
	for s := range r.samples {
		if s.Finish.Roughness < 0.55 {
			share += s.Finish.Metallic * raster.Linear(s.Albedo.RGB).Sum() / 3
		}
	}
	return share / float32(r.covered+1)
}

// large returns the looks for larger levels. If finished, each solid vertex has a roughness and a metalness.
func (ls looks) large(finished bool) *looks {
	if p := &ls.all[solid].Physical; finished && p.Enabled {
		p.Finished, p.Factors = true, trimesh.Finish{Occlusion: 1, Roughness: 1, Metallic: 1}
	}
	p := &ls.all[cloth].Physical
	p.Sheen = p.Sheen.Scale(largeSheen / smallSheen)
	return &ls
}

// finishFor returns the cheapest physical material that looks about the same on a small object.
func finishFor(roughness, metallic float32, blended bool) trimesh.Physical {
	const leastRoughness = 0.7 // from here on the renderer samples no environment
	f := trimesh.Finish{Occlusion: 1, Roughness: max(roughness, leastRoughness), Metallic: metallic}
	if (f.Roughness > 0.85 || blended) && f.Metallic < 0.1 {
		f.Roughness, f.Metallic = 1, 0
	}
	return trimesh.Physical{Enabled: true, PerVertex: true, Factors: f, EmissiveStrength: 1}
}
