package gpu

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer/shaders"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/graph"
)

// CastMesh draws the opaque parts of one of g3n's meshes into the map, from the mesh's own buffers.
func (s *ShadowMap) CastMesh(gs *gls.GLS, g *graphic.Graphic, toClip *math32.Matrix4) (work Work, err error) {
	if shape := g.GetGeometry(); shape.Items() == 0 || deforms(g) || g.Cullable() && !reaches(shape.BoundingBox(), toClip) {
		return work, nil
	}
	if s.meshProgram == nil {
		const version = "#version 330 core\n"
		if s.meshProgram, err = build(gs, version+shaders.IncludeSource("attributes")+shaderFile("meshshadow.vert"), version+"void main() {}"); err != nil {
			return work, err
		}
	}
	bound := graph.BoundProgram(gs) // where a geometry looks its attributes up
	defer func(found *gls.Program) { *bound = found }(*bound)
	*bound, s.meshToClip = s.meshProgram, *toClip
	gl.UseProgram(s.meshProgram.Handle())
	gs.UniformMatrix4fv(s.meshProgram.GetUniformLocation("ToClip"), 1, false, &s.meshToClip[0])
	gs.Disable(gls.CULL_FACE) // a terrain is open below, and a mirrored mesh is wound the other way
	for all, k := g.Materials(), 0; k < len(all); k++ {
		if m := all[k].IMaterial().GetMaterial(); !m.Transparent() && !m.Wireframe() {
			work.Add(Work{1, graph.DrawGeometry(gs, g, &all[k])})
		}
	}
	return work, nil
}

// deforms reports whether g3n's vertex shader moves a mesh's vertices.
func deforms(g *graphic.Graphic) bool {
	return g.ShaderDefines["BONE_INFLUENCERS"] != "" || g.GetGeometry().ShaderDefines["MORPHTARGETS"] != ""
}

// reaches reports whether some of a box may lie in the view of an orthographic camera.
func reaches(box math32.Box3, toClip *math32.Matrix4) bool {
	for axis := range 3 {
		least, most := toClip[12+axis], toClip[12+axis]
		for k := range 3 {
			a, b := toClip[4*k+axis]*box.Min.Component(k), toClip[4*k+axis]*box.Max.Component(k)
			least, most = least+min(a, b), most+max(a, b)
		}
		if least > 1 || most < -1 {
			return false
		}
	}
	return true
}

// ReceiveMesh is Receive for the picture that is being drawn.
func (s *ShadowMap) ReceiveMesh(gs *gls.GLS, camera *core.RenderInfo) {
	_, _, _, height := gs.GetViewport()
	if height == 0 { // g3n's note of it is empty until it is set
		gl.GetIntegerv(gl.VIEWPORT, &s.viewport[0])
		height = s.viewport[3]
	}
	s.Receive(gs, camera, float32(height))
}
