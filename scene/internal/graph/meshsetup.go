package graph

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"
)

// MeshSetup draws g3n's meshes without the allocation that their own RenderSetup makes.
type MeshSetup struct {
	*graphic.Mesh
	normal   math32.Matrix3
	uniforms [4]gls.Uniform
}

// NewMeshSetup returns one that any number of meshes can take turns with.
func NewMeshSetup() *MeshSetup {
	s := new(MeshSetup)
	for k, name := range [...]string{"ModelMatrix", "ModelViewMatrix", "MVP", "NormalMatrix"} {
		s.uniforms[k].Init(name)
	}
	return s
}

// Draw is item.Render.
func (s *MeshSetup) Draw(item *graphic.GraphicMaterial, gs *gls.GLS, info *core.RenderInfo) {
	drawn := materialGraphic.of(item)
	if m, is := (*drawn).(*mirrored); is {
		drawn = &m.IGraphic
	}
	if e, is := (*drawn).(*extended); is {
		drawn = &e.IGraphic
	}
	if mesh, is := (*drawn).(*graphic.Mesh); is {
		s.Mesh, *drawn = mesh, s
		defer func() { s.Mesh, *drawn = nil, mesh }()
	}
	item.Render(gs, info)
}

// RenderSetup sets the uniforms that a mesh does.
func (s *MeshSetup) RenderSetup(gs *gls.GLS, _ *core.RenderInfo) {
	for k, m := range [...]*math32.Matrix4{s.ModelMatrix(), s.ModelViewMatrix(), s.ModelViewProjectionMatrix()} {
		gs.UniformMatrix4fv(s.uniforms[k].Location(gs), 1, false, &m[0])
	}
	_ = s.normal.GetNormalMatrix(s.ModelViewMatrix()) // as g3n does, which leaves the identity for a flat mesh
	gs.UniformMatrix3fv(s.uniforms[3].Location(gs), 1, false, &s.normal[0])
}
