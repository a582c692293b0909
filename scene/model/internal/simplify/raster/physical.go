package raster

import "github.com/respawn/respawn/scene/model/internal/simplify/trimesh"

// The same light in linear terms, as the renderer converts it. Of the environment, only its rise towards the ceiling is kept.
const (
	linearAmbient = ambient * ambient
	linearSun     = sun * (sun + 2*ambient)
	bounce        = 0.4 * linearSun
	room          = linearAmbient + bounce
	dielectric    = 0.04
	smoothest     = 0.05
	rise          = 0.55
)

func (f *Frame) finish(at Fragment, p *trimesh.Physical) trimesh.Finish {
	if !p.Finished {
		return p.FinishOf(func(t *trimesh.Texture) vec { return f.texel(at, t).RGB })
	}
	var sum trimesh.Color
	for k, weight := range [...]float32{at.Weights.X, at.Weights.Y, at.Weights.Z} {
		sum = sum.AddScaled(trimesh.ColorOf(f.mesh.Vertices[f.mesh.Triangles[at.Triangle][k]].Finish), weight)
	}
	return p.Scaled(sum)
}

// bumped turns a normal by the normal map, in the frame of the triangle.
func (f *Frame) bumped(at Fragment, p *trimesh.Physical, normal vec) vec {
	m := f.mesh
	t := m.Triangles[at.Triangle]
	uv, corners := p.NormalTexture.Corners(m, t), m.Corners(t)
	ab, ac := m.Points[corners[1]].Sub(m.Points[corners[0]]), m.Points[corners[2]].Sub(m.Points[corners[0]])
	bu, bv, cu, cv := uv[1][0]-uv[0][0], uv[1][1]-uv[0][1], uv[2][0]-uv[0][0], uv[2][1]-uv[0][1]
	scale := p.NormalScale
	if bu*cv < cu*bv {
		scale = -scale
	}
	right, up := ab.Scale(cv).AddScaled(ac, -bv).Unit(), ab.Scale(cu).AddScaled(ac, -bu).Unit()
	bump := f.texel(at, p.NormalTexture).RGB.Scale(2).Sub(trimesh.Grey(1))
	return normal.Unit().Scale(max(bump.Z, 1e-3)).AddScaled(right, bump.X*scale).AddScaled(up, bump.Y*scale)
}

// leastRoughness returns that which the renderer gives an object of the view's size.
func (v *View) leastRoughness() float32 {
	const longestSide = 0.75 // of a typical model, in diameters
	pixels := longestSide * v.Scale / v.minify
	return 100 / (100 + pixels*trimesh.Sqrt(pixels))
}

// litPhysically follows the renderer's shader, with simpler terms where they count for little.
func (v *View) litPhysically(s *Sample) vec {
	p, f := &s.Material.Physical, &s.Finish
	least := v.leastRoughness()
	spread, cosine := least*least*least, s.Normal.Dot(v.sun)
	nl := (1-spread)*max(cosine, 0) + spread*0.1875*(1+cosine)*(1+cosine)
	nv, nh := max(s.Normal.Dot(v.Back), 1e-3), max(s.Normal.Dot(v.halfway), 0)
	up := s.Normal.Dot(v.Up) * (1 - 0.5*spread)
	around := f.Occlusion * (1 + rise*up)
	specular := func(roughness float32) float32 {
		a := max(roughness, least) * max(roughness, least)
		d := nh*nh*(a*a-1) + 1
		return room*f.Occlusion*(1+rise*up*(2*nv*(1-a)+a)) + linearSun*nl*0.5*a*a/(d*d*(2*nl*nv*(1-a)+(nl+nv)*a))
	}
	own := max(f.Roughness, smoothest)
	mirrored, shine := specular(own), unclipped(own)/unclipped(max(own, least))
	tinted := (1-f.Metallic)*(1-dielectric)*(1-s.passing)*(linearAmbient*around+bounce*f.Occlusion+linearSun*nl) + f.Metallic*mirrored*shine
	lost := 0.55 * max(f.Roughness, least) * room * around // among the microfacets; a metal gets it back
	plain := (1 - f.Metallic) * dielectric * max(mirrored-lost, 0)
	if f.Clearcoat > 0 {
		tinted, plain = tinted*(1-dielectric*f.Clearcoat), plain+dielectric*f.Clearcoat*(specular(p.ClearcoatRoughness)-plain)
	}
	light := Linear(s.Albedo.RGB).Scale(tinted).Add(trimesh.Grey(plain))
	if p.Sheen != (vec{}) {
		light = withSheen(light, p, nv, room*around+linearSun*nl)
	}
	return Encoded(toneMapped(light.Add(s.emission()), room*f.Occlusion*(1-f.Metallic*(1-shine))+1e-6))
}

// unclipped returns how bright a metal looks on the whole, as a share of a rough one.
func unclipped(roughness float32) float32 {
	t := min(roughness/0.7, 1)
	return 0.35 + 0.65*t*t*(3-2*t)
}

// withSheen lays a sheen, on which some light falls, over what a surface reflects.
func withSheen(under vec, p *trimesh.Physical, nv, light float32) vec {
	r := p.SheenRoughness
	albedo := 0.15*r*r + (1-nv)*(0.85*(1-nv)*(1-r)+0.33*r)
	return under.Scale(1-max(p.Sheen.X, p.Sheen.Y, p.Sheen.Z)*albedo).AddScaled(p.Sheen, light*albedo)
}

func (s *Sample) emission() vec {
	return Linear(s.Emissive).Scale(s.Material.Physical.EmissiveStrength)
}

// passing returns the share of the light that enters a surface and goes straight on.
func (v *View) passing(p *trimesh.Physical, roughness float32) float32 {
	least := v.leastRoughness()
	return p.Transmission * (1 - max(0.7*roughness*roughness, 0.06*least*least))
}

// Through returns the share of what lies behind glass that shows through it.
func (s *Sample) Through() trimesh.Vec {
	return Encoded(Linear(s.Albedo.RGB).Scale(s.passing * (1 - dielectric) * (1 - s.Finish.Metallic)))
}

func toneMapped(c vec, room float32) vec {
	toe := min(c.X, c.Y, c.Z, 0.08*room)
	c = c.Sub(trimesh.Grey(toe - 6.25*toe*toe/room))
	const start, rest = 0.76, 0.24
	if peak := max(c.X, c.Y, c.Z); peak > start {
		return c.Scale((1 - rest*rest/(peak+rest-start)) / peak)
	}
	return c
}

// Linear decodes sRGB, as closely as the renderer does.
func Linear(c trimesh.Vec) trimesh.Vec {
	one := func(c float32) float32 { return c * (0.056 + c*(0.385+c*(0.865-c*0.306))) }
	return vec{X: one(c.X), Y: one(c.Y), Z: one(c.Z)}
}

// Encoded is the inverse of Linear. It clamps.
func Encoded(c trimesh.Vec) trimesh.Vec {
	one := func(c float32) float32 {
		if c < 0.0031 {
			return max(12.92*c, 0)
		} else if c > 1 {
			return 1
		}
		s := trimesh.Sqrt(c)
		return s*(1.35771+s*(0.21705*s-0.54089)) - 0.03388
	}
	return vec{X: one(c.X), Y: one(c.Y), Z: one(c.Z)}
}
