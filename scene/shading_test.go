package scene_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

func decoded(c float64) float64 { return max(math.Pow((c+0.055)/1.055, 2.4), min(c, 0.04045)/12.92) }

// shown returns linear light after Khronos PBR Neutral, in sRGB. Its toe is for an even light of room.
func shown(c [3]float64, room float64) color.RGBA {
	least, offset := min(c[0], c[1], c[2])/room, 0.04
	if least < 0.08 {
		offset = least - 6.25*least*least
	}
	peak := max(c[0], c[1], c[2]) - offset*room
	var out [3]uint8
	for k, v := range c {
		if v -= offset * room; peak > 0.76 {
			newPeak := 1 - 0.24*0.24/(peak+0.24-0.76)
			grey := 1 - 1/(0.15*(peak-newPeak)+1)
			v = v*newPeak/peak*(1-grey) + newPeak*grey
		}
		out[k] = uint8(255*max(1.055*math.Pow(v, 1/2.4)-0.055, 12.92*min(v, 0.0031308)) + 0.5)
	}
	return color.RGBA{out[0], out[1], out[2], 255}
}

// reflected is the BRDF of glTF's appendix B times the cosine, seen from +z, under a light of pi.
func reflected(base math32.Color4, metallic, roughness float64, normal, toLight math32.Vector3) (c [3]float64) {
	eye := math32.Vector3{Z: 1}
	half := toLight.Normalize().Clone().Add(&eye).Normalize()
	nl, nv, nh, vh := float64(normal.Normalize().Dot(&toLight)), float64(normal.Z), float64(normal.Dot(half)), float64(half.Z)
	a2 := math.Pow(roughness, 4)
	d := nh*nh*(a2-1) + 1
	distribution := a2 / (math.Pi * d * d)
	specular := distribution * 0.5 / (nv*math.Sqrt(a2+(1-a2)*nl*nl) + nl*math.Sqrt(a2+(1-a2)*nv*nv))
	fresnel := func(f0 float64) float64 { return f0 + (1-f0)*math.Pow(1-vh, 5) }
	for k, channel := range [...]float32{base.R, base.G, base.B} {
		b := decoded(float64(channel))
		dielectric := (1-fresnel(0.04))*b/math.Pi + fresnel(0.04)*specular
		c[k] = math.Pi * nl * ((1-metallic)*dielectric + metallic*fresnel(b)*specular)
	}
	return c
}

func (s *studio) wantPixel(what string, want color.RGBA) {
	s.Helper()
	if got := at(s.picture(), 0, 0); !near(got, want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// withSunAlone leaves a sun whose strength is 1 in sRGB and in linear light.
func (s *studio) withSunAlone() {
	s.root.RemoveAll(false)
	s.sun.SetIntensity(1)
	s.root.Add(s.sun)
}

func physical(c math32.Color4, metallic, roughness float32) model.Material {
	return model.Material{Color: c, Physical: model.Physical{Enabled: true, Metallic: metallic, Roughness: roughness}}
}

func texels(pixels ...color.NRGBA) model.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, c := range pixels {
		img.SetNRGBA(x, 0, c)
	}
	return model.Texture{Image: &model.Image{NRGBA: img}, Nearest: true}
}

// show puts one large object in the middle, and returns its pool.
func (s *studio) show(k kind, part model.Part, environment float32, e scene.Entity) subject {
	p := s.add(k, modelOf(part).Sized(8), 1)
	p.SetEnvironment(nil, environment)
	p.put(e)
	return p
}

var (
	brass   = math32.Color4{R: 0.9, G: 0.7, B: 0.3, A: 1}
	forward = math32.Vector3{Z: 1}
)

func TestPhysicalMaterialsFollowTheSpecification(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		s.withSunAlone()
		for _, c := range [][2]float32{{0, 0.3}, {0, 0.7}, {1, 0.5}, {1, 1}, {0.5, 0.6}} {
			p := s.show(k, square(0, physical(brass, c[0], c[1])), 0, placed(0, 0, 0))
			for _, sun := range []math32.Vector3{{X: 1, Y: 2, Z: 3}, {X: -4, Z: 1}} {
				s.sun.SetPositionVec(&sun)
				s.wantPixel("a square", shown(reflected(brass, float64(c[0]), float64(c[1]), forward, sun), 1e-6))
			}
			p.Close()
		}
	})
}

func TestEachMapHasItsOwnCoordinatesAndMirroringKeepsBumpsRight(t *testing.T) {
	s := newStudio(t)
	s.withSunAlone()
	m := physical(white, 1, 1)
	m.Texture = texels(color.NRGBA{230, 179, 77, 255}, color.NRGBA{A: 255})
	m.Physical.MetalRoughnessTexture = texels(color.NRGBA{A: 255}, color.NRGBA{0, 153, 128, 255})
	m.Physical.MetalRoughnessTexture.Transform = [2][3]float32{{3, 0, 0}, {0, 1, 0}}
	m.Physical.NormalTexture, m.Physical.NormalScale = texels(color.NRGBA{A: 255}, color.NRGBA{179, 153, 230, 255}), 0.5
	m.Physical.NormalTexture.SecondUVs = true
	for _, tangents := range []bool{true, false} {
		for _, mirror := range []float32{1, -1} {
			part, e := square(0, m), placed(0, 0, 0)
			for i, uv := range part.UVs {
				part.UVs[i], part.SecondUVs = math32.Vector2{X: 0.25}, append(part.SecondUVs, math32.Vector2{X: 0.6 + 0.3*uv.X, Y: uv.Y})
				if tangents {
					part.Tangents = append(part.Tangents, math32.Vector4{X: 1, W: 1})
				}
			}
			e.Scale.Set(mirror, 1, 1)
			p := s.show(kinds[0], part, 0, e)
			s.wantPixel("a mapped square", shown(reflected(brass, 0.5, 0.6, math32.Vector3{X: 0.2 * mirror, Y: 0.1, Z: 0.8}, s.sun.Position()), 1e-6))
			p.Close()
		}
	}
}

func TestTintGlowEmissionAndOcclusion(t *testing.T) {
	s := newStudio(t)
	s.root.RemoveAll(false) // with no lights, there is an even one of 1
	m := physical(white, 1, 0.5)
	m.Emissive, m.Physical.EmissiveStrength = math32.Color{B: 0.3}, 4
	m.Physical.OcclusionTexture, m.Physical.OcclusionStrength = texels(color.NRGBA{A: 255}), 0.5
	e := placed(0, 0, 0)
	e.Color = 0xe6b34d
	p := s.show(kinds[0], square(0, m), 0, e)
	want := shown([3]float64{decoded(0.9) / 2, decoded(0.7) / 2, decoded(0.3)/2 + 4*decoded(0.3)}, 0.5)
	s.wantPixel("a tinted metal, which loses no light", want)
	p.Close()
	e.Color |= 0xff << 24
	s.show(kinds[0], square(0, m), 0, e)
	s.wantPixel("in full glow", color.RGBA{255, 255, 255, 255})
}

func TestAMatteSurfaceIsAsBrightAsG3nMakesItAndAShadowTakesOnlyTheSun(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(0.1, 0, 1)
	s.sun.SetIntensity(0.4)
	lamp, spot := light.NewPoint(math32.NewColor("red"), 0.3), light.NewSpot(math32.NewColor("blue"), 0.3)
	lamp.SetPosition(0, 0, 1)
	lamp.SetLinearDecay(0.5)
	spot.SetPosition(0, 0, 1)
	spot.SetDirection(0, 0, -1)
	s.root.Add(lamp).Add(spot)
	s.shadows = scene.NewShadows(s.sun, 8, 512)
	defer s.shadows.Close()
	caster := s.add(kinds[0], modelOf(square(0, matte)), 1)
	s.shadows.Add(caster.Drawable)
	for _, shaded := range []bool{false, true} {
		if shaded {
			caster.put(placed(1.2, 0, 12)) // behind the camera
		}
		var seen [2]color.RGBA
		for i, m := range []model.Material{{Color: brass}, physical(brass, 0, 1)} {
			wall := s.show(kinds[0], square(0, m), 0, placed(0, 0, 0))
			s.shadows.AddReceiver(wall.Drawable)
			seen[i] = at(s.picture(), 0, 0)
			wall.Close()
		}
		for _, pair := range [][2]uint8{{seen[0].R, seen[1].R}, {seen[0].G, seen[1].G}, {seen[0].B, seen[1].B}} {
			if math.Abs(float64(pair[0])-float64(pair[1])) > 14 || shaded != (seen[1].G < 80) {
				t.Errorf("shaded %v: g3n's light gives %v, and the physical one %v", shaded, seen[0], seen[1])
			}
		}
	}
}

func TestAMirrorShowsTheEnvironmentFixedInTheWorldAndFreesIt(t *testing.T) {
	s := newStudio(t)
	s.root.RemoveAll(false)
	s.picture()
	before := testgl.Objects()
	panorama := image.NewNRGBA(image.Rect(0, 0, 64, 32))
	for i := range 64 * 32 { // red where x is under 0, else green
		panorama.Pix[4*i+i%64/32], panorama.Pix[4*i+3] = 255, 255
	}
	p := s.show(kinds[0], square(0, physical(white, 1, 0)), 1, placed(0, 0, 0))
	studio := at(s.picture(), 0, 0)
	want(t, "the studio is grey", studio.R == studio.B && studio.R > 60, true)
	const mean = (0.2126 + 0.7152) / 2
	p.SetEnvironment(must(scene.NewEnvironment(panorama)), 1)
	for x, light := range map[float32][3]float64{7: {1 / mean, 0, 0}, -7: {0, 1 / mean, 0}} {
		s.camera.SetPosition(x, 0, 7)
		s.camera.LookAt(&math32.Vector3{}, &math32.Vector3{Y: 1})
		s.wantPixel("the mirror", shown(light, 1))
	}
	want(t, "allocations", testing.AllocsPerRun(1, func() { s.render(s.renderer.Render) }), 0)
	p.Close()
	want(t, "GL objects", testgl.Objects(), before)
	_, err := scene.NewEnvironment(image.NewGray(image.Rectangle{}))
	want(t, "an empty panorama is refused", err != nil, true)
}

func TestGlassTintsWhatLiesBehindIt(t *testing.T) {
	s := newStudio(t)
	s.withSunAlone()
	s.show(kinds[0], square(0, model.Material{Color: math32.Color4{R: 1, G: 0.5, B: 1, A: 1}, Unlit: true}), 0, placed(0, 0, -1))
	glass := physical(brass, 0, 0)
	glass.Alpha, glass.Physical.Transmission = model.AlphaBlend, 1
	s.show(kinds[0], square(0, glass), 0, placed(0, 0, 0))
	const passes = 255 * 0.98 // 96%, in sRGB
	s.wantPixel("through the glass", color.RGBA{uint8(math.Round(passes * 0.9)), uint8(math.Round(passes * 0.35)), uint8(math.Round(passes * 0.3)), 255})
}

func TestLevelsOfAPhysicalModelLookLikeIt(t *testing.T) {
	s := newStudio(t)
	data, _ := model.Shape("torus")
	part := &data.Parts[0]
	part.Material, part.UVs = physical(brass, 1, 1), make([]math32.Vector2, len(part.Positions))
	part.Material.Physical.MetalRoughnessTexture = texels(color.NRGBA{0, 100, 255, 255}, color.NRGBA{0, 200, 0, 255})
	for i, p := range part.Positions {
		part.UVs[i].X = 0.5 + 0.5*p.X
	}
	p := s.add(kinds[2], must(scene.NewModel(data)), 36)
	for _, size := range []float32{0.3, 1.2} {
		for i := range 36 {
			e := placed(1.4*float32(i%6)-3.5, 1.4*float32(i/6)-3.5, 0)
			e.Scale.Set(size, size, size)
			e.Rotation.SetFromEuler(&math32.Vector3{X: float32(i), Y: float32(i * i)})
			p.put(e)
		}
		var sums, triangles [2]int
		for detail := range sums {
			p.SetDetail(float32(detail))
			for i, v := range s.picture().Pix {
				sums[detail] += int(v) * min(3-i%4, 1)
			}
			triangles[detail] = p.DrawnTriangles()
		}
		if ratio := float64(sums[1]) / float64(sums[0]); math.Abs(ratio-1) > 0.08 || triangles[1] >= triangles[0] {
			t.Errorf("size %v: %.2f times as bright, with triangles %v", size, ratio, triangles)
		}
	}
}
