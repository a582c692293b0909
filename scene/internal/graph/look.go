package graph

import (
	"maps"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/texture"
)

// recordLook records what g3n's lights, graphics, materials and textures let a user change.
func (s *Snapshot) recordLook(n core.INode) {
	switch n := n.(type) {
	case *light.Ambient:
		s.recordLight(n)
	case *light.Directional:
		s.recordLight(n)
	case *light.Point:
		s.recordLight(n)
		s.restores = append(s.restores, restorer(n.LinearDecay(), n.SetLinearDecay), restorer(n.QuadraticDecay(), n.SetQuadraticDecay))
	case *light.Spot:
		s.recordLight(n)
		s.restores = append(s.restores, restorer(n.LinearDecay(), n.SetLinearDecay), restorer(n.QuadraticDecay(), n.SetQuadraticDecay),
			restorer(n.CutoffAngle(), n.SetCutoffAngle), restorer(n.AngularDecay(), n.SetAngularDecay))
	case graphic.IGraphic:
		g := n.GetGraphic()
		s.restores = append(s.restores, restorer(g.Renderable(), g.SetRenderable), restorer(g.Cullable(), g.SetCullable),
			restorer(g.RenderOrder(), g.SetRenderOrder), sliceRestorer(graphicMaterials.of(g)), definesRestorer(&g.ShaderDefines))
		for _, m := range g.Materials() {
			s.recordMaterial(m.IMaterial())
		}
	}
}

func (s *Snapshot) recordLight(l interface {
	Color() math32.Color
	SetColor(*math32.Color)
	Intensity() float32
	SetIntensity(float32)
},
) {
	color := l.Color()
	s.restores = append(s.restores, restorer(&color, l.SetColor), restorer(l.Intensity(), l.SetIntensity))
}

func (s *Snapshot) recordMaterial(m material.IMaterial) {
	base := m.GetMaterial()
	values := valueRestorer(base)
	if standard := embedded[material.Standard](m); standard != nil {
		values = valueRestorer(standard)
	} else if physical := embedded[material.Physical](m); physical != nil {
		values = valueRestorer(physical)
	}
	refs, textures := materialRefs.of(base), materialTextures.of(base)
	restoreTextures, restoreDefines := sliceRestorer(textures), definesRestorer(&base.ShaderDefines)
	s.hold(refs, func() {
		count, list, defines := *refs, *textures, base.ShaderDefines
		values()
		*refs, *textures, base.ShaderDefines = count, list, defines
		restoreTextures()
		restoreDefines()
	})
	for _, t := range *textures {
		s.recordTexture(t, refs)
	}
}

func (s *Snapshot) recordTexture(t *texture.Texture2D, materialRefs *int) {
	x, y := t.Offset()
	across, up := t.Repeat()
	visible := t.Visible()
	s.hold(textureRefs.of(t), func() {
		if s.alone(materialRefs) {
			t.SetOffset(x, y)
			t.SetRepeat(across, up)
			t.SetVisible(visible)
		}
	})
}

// hold restores something that may be shared, whenever it is not.
func (s *Snapshot) hold(refs *int, restore func()) {
	if s.held == nil {
		s.held = map[*int]int{}
	}
	if s.held[refs]++; s.held[refs] > 1 {
		return
	}
	s.holders[refs]++
	s.restores = append(s.restores, func() {
		if s.alone(refs) {
			restore()
		}
	})
}

func (s *Snapshot) alone(refs *int) bool { return s.holders[refs] == 1 && *refs <= s.held[refs] }

func restorer[T any](value T, set func(T)) func() { return func() { set(value) } }

func valueRestorer[T any](v *T) func() {
	saved := *v
	return func() { *v = saved }
}

func sliceRestorer[E any](s *[]E) func() {
	saved := slices.Clone(*s)
	return func() { *s = append((*s)[:0], saved...) }
}

func definesRestorer(defines *gls.ShaderDefines) func() {
	saved := maps.Clone(*defines)
	return func() {
		if !maps.Equal(*defines, saved) {
			*defines = maps.Clone(saved)
		}
	}
}
