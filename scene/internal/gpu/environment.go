package gpu

import (
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/radiance"
)

const environmentSide, environmentLayers = radiance.Side, radiance.Layers

// Environment is what physical materials reflect. The zero value is the studio, made when it is first drawn.
type Environment struct {
	Map *radiance.Map

	texture uint32
	users   int // models that have been drawn with the texture and not freed

	values struct { // the uniform of shaders/brdf.glsl
		viewToWorld, irradianceSlope [3]math32.Vector4
		irradianceMean               math32.Vector4
	}
	uniform, sampler gls.Uniform
}

// Surround gives the bound program, that of material k, an environment of some strength, for a camera
// whose picture is height pixels high. It does nothing unless the material is physical.
func (m *Model) Surround(gs *gls.GLS, k int, e *Environment, strength float32, camera *core.RenderInfo, height float32) {
	s := m.materials[k]
	if !s.physical {
		return
	}
	if e.Map == nil {
		e.Map = radiance.Studio()
	}
	if e.values.irradianceMean.W == 0 {
		e.uniform.Init("Environment")
		e.sampler.Init("EnvironmentMap")
	}

	v, view := &e.values, &camera.ViewMatrix
	for k := range v.viewToWorld {
		axis := math32.Vector3{X: view[k], Y: view[4+k], Z: view[8+k]} // a rotation's inverse is its transpose
		axis.Normalize()
		slope := e.Map.Slope(axis)
		v.viewToWorld[k].SetVector3(&axis, 0)
		v.irradianceSlope[k].SetVector3(&slope, 0)
	}
	v.viewToWorld[0].W, v.viewToWorld[1].W, v.viewToWorld[2].W = strength, -camera.ProjMatrix[11], pixelsPerUnit(camera, height)
	v.irradianceMean.SetVector3(&e.Map.Mean, 1)
	gs.Uniform4fv(e.uniform.Location(gs), 7, &v.viewToWorld[0].X)
	gs.Uniform1i(e.sampler.Location(gs), int32(environmentUnit))
	if !s.mirrors {
		return
	}

	gs.ActiveTexture(gl.TEXTURE0 + uint32(environmentUnit))
	if !slices.Contains(m.environments, e) {
		m.environments = append(m.environments, e)
		if e.users++; e.users == 1 {
			e.upload()
		}
	}
	gl.BindTexture(gl.TEXTURE_3D, e.texture)
}

func (e *Environment) upload() {
	gl.GenTextures(1, &e.texture)
	gl.BindTexture(gl.TEXTURE_3D, e.texture)
	gl.TexImage3D(gl.TEXTURE_3D, 0, gl.RGBA32F, environmentSide, environmentSide, environmentLayers, 0, gl.RGB, gl.FLOAT, gl.Ptr(bytesOf(e.Map.Texels())))
	for _, filter := range [...]uint32{gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER} {
		gl.TexParameteri(gl.TEXTURE_3D, filter, gl.LINEAR)
	}
	for _, wrap := range [...]uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R} {
		gl.TexParameteri(gl.TEXTURE_3D, wrap, gl.CLAMP_TO_EDGE)
	}
}

// Leave ends the model's use of an environment, until it is drawn in it again.
func (m *Model) Leave(e *Environment) {
	if k := slices.Index(m.environments, e); k >= 0 {
		m.environments = slices.Delete(m.environments, k, k+1)
		if e.users--; e.users == 0 {
			gl.DeleteTextures(1, &e.texture)
		}
	}
}
