package raster

import (
	"math"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// The light of every picture: white, with the sun 45 degrees from the camera.
const ambient, sun = 0.3, 0.8

// Sample is the surface at a fragment.
type Sample struct {
	Material *trimesh.Material
	Albedo   trimesh.Color
	Emissive vec
	Normal   vec // on the side that is seen
	Finish   trimesh.Finish
	passing  float32
}

// Sample returns the surface at a fragment.
func (f *Frame) Sample(at Fragment) Sample {
	m := f.mesh
	t := &m.Triangles[at.Triangle]
	a, b, c := &m.Vertices[t[0]], &m.Vertices[t[1]], &m.Vertices[t[2]]
	material := &m.Materials[a.Material]
	s := Sample{Material: material, Albedo: f.albedo(at, material), Emissive: material.Emissive}
	if material.EmissiveTexture != nil {
		s.Emissive = s.Emissive.Mul(f.texel(at, material.EmissiveTexture).RGB)
	}
	face := m.Points[b.Point].Sub(m.Points[a.Point]).Cross(m.Points[c.Point].Sub(m.Points[a.Point]))
	normal := face
	if !material.Faceted {
		normal = a.Normal.Scale(at.Weights.X).AddScaled(b.Normal, at.Weights.Y).AddScaled(c.Normal, at.Weights.Z)
	}
	away := normal.Dot(face) < 0 != (face.Dot(f.Back) < 0)
	if p := &material.Physical; p.Enabled {
		if s.Finish = f.finish(at, p); p.Transmission > 0 {
			s.passing = f.passing(p, s.Finish.Roughness)
		}
		if p.NormalTexture != nil {
			normal = f.bumped(at, p, normal)
		}
	}
	if away {
		normal = normal.Scale(-1)
	}
	s.Normal = normal.Unit()
	return s
}

func (f *Frame) albedo(at Fragment, material *trimesh.Material) trimesh.Color {
	albedo := material.Color
	if material.Texture != nil {
		albedo = albedo.Mul(f.texel(at, material.Texture))
	}
	if material.Painted {
		t, vertices := &f.mesh.Triangles[at.Triangle], f.mesh.Vertices
		albedo = albedo.Mul(trimesh.ColorOf(vertices[t[0]].Color).Scale(at.Weights.X).
			AddScaled(trimesh.ColorOf(vertices[t[1]].Color), at.Weights.Y).
			AddScaled(trimesh.ColorOf(vertices[t[2]].Color), at.Weights.Z))
	}
	return albedo
}

func (f *Frame) texel(at Fragment, texture *trimesh.Texture) trimesh.Color {
	uv := texture.Corners(f.mesh, f.mesh.Triangles[at.Triangle])
	u, v := uv[0][0], uv[0][1]
	bu, bv, cu, cv := uv[1][0]-u, uv[1][1]-v, uv[2][0]-u, uv[2][1]-v
	_, ab, ac := f.edges(at.Triangle)
	scale := f.minify / (ab.X*ac.Y - ab.Y*ac.X)
	width, height := texture.Width*scale, texture.Height*scale
	ux, vx := (bu*ac.Y-cu*ab.Y)*width, (bv*ac.Y-cv*ab.Y)*height
	uy, vy := (cu*ab.X-bu*ac.X)*width, (cv*ab.X-bv*ac.X)*height
	return texture.At(u+bu*at.Weights.Y+cu*at.Weights.Z, v+bv*at.Weights.Y+cv*at.Weights.Z, max(ux*ux+vx*vx, uy*uy+vy*vy))
}

// Lit returns the colour of a sample.
func (v *View) Lit(s *Sample) trimesh.Vec {
	if s.Material.Physical.Enabled {
		return v.litPhysically(s)
	}
	light, color := float32(1), s.Emissive
	if !s.Material.Unlit {
		facing := s.Normal.Dot(v.sun)
		light = ambient + sun*(facing+trimesh.Abs(facing))/2
		if facing > 0 && s.Material.Specular != (vec{}) {
			mirrored := 2*facing*s.Normal.Dot(v.Back) - v.sun.Dot(v.Back)
			if shininess := max(s.Material.Shininess, 1); mirrored > 0 && (1-mirrored)*shininess < 6 {
				color = color.AddScaled(s.Material.Specular, sun*float32(math.Pow(float64(mirrored), float64(shininess))))
			}
		}
	}
	return color.AddScaled(s.Albedo.RGB, light).Min(trimesh.Grey(1))
}
