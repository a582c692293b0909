package graph

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
)

// LightSetup sets the uniforms of lights without the allocation that a light makes whenever its
// index changes. It keeps the name of each index, and lends it to the light that is there.
type LightSetup struct {
	uniforms [LightKinds][]gls.Uniform
}

// SetUp is l.RenderSetup. Each kind's indices must first come in order.
func (s *LightSetup) SetUp(l light.ILight, gs *gls.GLS, info *core.RenderInfo, index int) {
	var own *gls.Uniform
	var names *[]gls.Uniform
	switch l := l.(type) {
	case *light.Ambient:
		own, names = ambientUniform.of(l), &s.uniforms[Ambient]
	case *light.Directional:
		own, names = directionalUniform.of(l), &s.uniforms[Directional]
	case *light.Point:
		own, names = pointUniform.of(l), &s.uniforms[Point]
	case *light.Spot:
		own, names = spotUniform.of(l), &s.uniforms[Spot]
	}
	if index == len(*names) {
		*names = append(*names, *own)
	}
	*own = (*names)[index]
	l.RenderSetup(gs, info, index)
	(*names)[index] = *own
}
