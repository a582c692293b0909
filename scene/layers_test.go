package scene_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// cosines returns those of a normal with a light, with an eye on +z, and with the direction halfway.
func cosines(normal, toLight math32.Vector3) (nl, nv, nh float64) {
	half := toLight.Normalize().Clone().Add(&forward).Normalize()
	return float64(normal.Normalize().Dot(&toLight)), float64(normal.Z), float64(normal.Dot(half))
}

// sheen is the BRDF of KHR_materials_sheen, with Ashikhmin's visibility, times the cosine.
func sheen(roughness float64, normal, toLight math32.Vector3) float64 {
	nl, nv, nh := cosines(normal, toLight)
	sharpness := 1 / (roughness * roughness)
	return nl * (2 + sharpness) * math.Pow(max(1-nh*nh, 0), sharpness/2) / (2 * math.Pi) / (4 * (nl + nv - nl*nv))
}

// sheenAlbedo integrates it over the hemisphere.
func sheenAlbedo(roughness float64, normal math32.Vector3) (sum float64) {
	const n, goldenAngle = 4000, 2.399963
	for i := range n {
		z := 1 - (2*float32(i)+1)/n
		radius, turn := math32.Sqrt(1-z*z), goldenAngle*float32(i)
		if l := (math32.Vector3{X: radius * math32.Cos(turn), Y: radius * math32.Sin(turn), Z: z}); l.Dot(&normal) > 0 {
			sum += sheen(roughness, normal, l) * 4 * math.Pi / n
		}
	}
	return sum
}

// everyTilt shows a square that is turned about y by a few angles, lit by the pixel and by the vertex.
func (s *studio) everyTilt(m model.Material, test func(what string, normal math32.Vector3)) {
	s.camera.SetPosition(0, 0, 400) // from where all of it is seen alike
	s.camera.SetFov(0.1)
	for _, m.Physical.PerVertex = range []bool{false, true} {
		for _, tilt := range []float32{0, 0.7, 1.2} {
			e := placed(0, 0, 0)
			e.Scale.Set(0.1, 0.1, 0.1)
			e.Rotation.SetFromAxisAngle(&math32.Vector3{Y: 1}, tilt)
			p := s.show(kinds[0], square(0, m), 0, e)
			test(fmt.Sprint("tilt ", tilt, ", per vertex ", m.Physical.PerVertex), math32.Vector3{X: math32.Sin(tilt), Z: math32.Cos(tilt)})
			p.Close()
		}
	}
}

func TestSheenFollowsItsExtension(t *testing.T) {
	s := newStudio(t)
	s.withSunAlone()
	s.sun.SetPosition(3, 2, 1)
	for _, roughness := range []float64{0.5, 0.8} {
		m := physical(math32.Color4{R: 0.3, G: 0.6, B: 0.2, A: 1}, 0, 1)
		m.Physical.Sheen, m.Physical.SheenRoughness = math32.Color{R: 1, B: 0.5}, float32(roughness)
		s.everyTilt(m, func(what string, normal math32.Vector3) {
			c := reflected(m.Color, 0, 1, normal, s.sun.Position())
			for k, tint := range [...]float64{1, 0, decoded(0.5)} {
				c[k] = c[k]*(1-sheenAlbedo(roughness, normal)) + tint*math.Pi*sheen(roughness, normal, s.sun.Position())
			}
			s.wantPixel(what, shown(c, 1e-6))
		})
	}
}

func TestClearCoatFollowsItsExtension(t *testing.T) {
	s := newStudio(t)
	s.withSunAlone()
	const coat, roughness = 0.8, 0.3
	m := physical(brass, 0.5, 0.8)
	m.Physical.Clearcoat, m.Physical.ClearcoatRoughness, m.Emissive = coat, roughness, math32.Color{B: 0.5}
	s.everyTilt(m, func(what string, normal math32.Vector3) {
		toLight := *normal.Clone().MultiplyScalar(2 * normal.Z).Sub(&forward).Add(&math32.Vector3{Y: 0.25}) // by the highlight
		s.sun.SetPositionVec(&toLight)
		_, nv, _ := cosines(normal, toLight)
		share := coat * (0.04 + 0.96*math.Pow(1-nv, 5))
		c, mirrored := reflected(brass, 0.5, 0.8, normal, toLight), reflected(white, 1, roughness, normal, toLight)
		c[2] += decoded(0.5)
		for k := range c {
			c[k] += share * (mirrored[k] - c[k])
		}
		s.wantPixel(what, shown(c, 1e-6))
	})
}

// Each map in turn has four texels, of which its coordinates and transform pick one. The picture must be
// that of a map with this texel alone, and not that of one with another.
func TestEveryMapIsReadWhereItsCoordinatesAndTransformSay(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(0.3, 0.2, 1)
	s.show(kinds[0], square(0, model.Material{Color: math32.Color4{B: 1, A: 1}, Unlit: true}), 0, placed(0, 0, -1))
	var m model.Material
	p := &m.Physical
	for name, slot := range map[string]*model.Texture{
		"colour": &m.Texture, "emissive": &m.EmissiveTexture, "metal-roughness": &p.MetalRoughnessTexture, "normal": &p.NormalTexture,
		"occlusion": &p.OcclusionTexture, "clear coat": &p.ClearcoatTexture, "transmission": &p.TransmissionTexture,
	} {
		seen := func(texture model.Texture) color.RGBA {
			m = physical(math32.Color4{R: 0.6, G: 0.5, B: 0.4, A: 1}, 0.3, 0.9)
			m.Alpha, m.Emissive, p.Transmission, p.Clearcoat, p.ClearcoatRoughness = model.AlphaBlend, math32.Color{G: 0.4}, 0.3, 1, 0.45
			*slot = texture
			part := square(0, m)
			for i, uv := range part.UVs {
				part.UVs[i] = math32.Vector2{X: 0.1 + 0.05*uv.X, Y: 0.2 + 0.05*uv.Y}
				part.SecondUVs = append(part.SecondUVs, math32.Vector2{X: 0.35 + 0.05*uv.X, Y: 0.7 + 0.05*uv.Y})
				part.Tangents = append(part.Tangents, math32.Vector4{X: 1, W: 1})
			}
			shown := s.show(kinds[0], part, 1, placed(0, 0, 0))
			defer shown.Close()
			return at(s.picture(), 0, 0)
		}
		right, wrong := color.NRGBA{230, 200, 220, 255}, color.NRGBA{10, 60, 130, 255}
		want := seen(texels(right))
		if near(want, seen(texels(wrong))) {
			t.Errorf("the %s map changes nothing", name)
		}
		for _, place := range []int{0, 3} {
			row := []color.NRGBA{wrong, wrong, wrong, wrong}
			row[place] = right
			texture := texels(row...)
			if texture.SecondUVs = place == 3; texture.SecondUVs {
				texture.Transform = [2][3]float32{{0, 0.5, 0.5}, {1, 0, 0}}
			}
			if got := seen(texture); !near(got, want) {
				t.Errorf("the %s map's texel %d: got %v, want %v", name, place, got, want)
			}
		}
	}
}

func TestASmallObjectIsAsBrightAsALargeOneAveragedDown(t *testing.T) {
	s := newStudio(t)
	for _, m := range []model.Material{physical(brass, 1, 0.1), physical(brass, 1, 0.4), physical(brass, 0, 0.2), physical(brass, 0, 1)} {
		data, _ := model.Shape("sphere")
		data.Parts[0].Material = m
		ball := must(scene.NewModel(data))
		s.camera.SetPosition(0, 0, 400)
		s.camera.SetFov(1.4)
		mean := func(across int) (rgb [3]float64) {
			size := 8 / float32(across)
			p := s.add(kinds[2], ball.Sized(0.9*size), across*across)
			defer p.Close()
			p.SetDetail(0)
			for i := range across * across {
				p.put(placed((float32(i%across)+0.5)*size-4, (float32(i/across)+0.5)*size-4, 0))
			}
			picture := s.picture()
			pixels := float64(covered(picture))
			for i := range 3 * side * side {
				rgb[i%3] += float64(picture.Pix[i/3*4+i%3]) / pixels
			}
			return rgb
		}
		large := mean(1)
		for _, across := range []int{4, 7, 15} { // of 37, 21 and 10 pixels
			for k, small := range mean(across) {
				if math.Abs(small-large[k]) > 0.1*large[0] {
					t.Errorf("%v, %d across: channel %d is %.0f, and %.0f when large", m.Physical.Roughness, across, k, small, large[k])
				}
			}
		}
	}
}

func TestTheBackOfAFlatFaceIsLitAndShadowedAsItsFrontWouldBe(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 8, 512)
	defer s.shadows.Close()
	s.caster(kinds[0], square(0, matte))
	for _, scale := range []math32.Vector3{{X: 1, Y: 1, Z: 1}, {X: -1, Y: 1, Z: -1}, {X: 1, Y: 1, Z: -1}, {X: -1, Y: 1, Z: 1}} {
		e := placed(0, 0, 0)
		e.Scale = scale
		wall := s.show(kinds[0], square(0, model.Material{Color: white, DoubleSided: true}), 0, e)
		for _, middle := range []uint8{203, 77} { // before it takes shadows, and after
			picture := s.picture()
			if !near(at(picture, 0, 0), color.RGBA{middle, middle, middle, 255}) || !near(at(picture, 3, 0), color.RGBA{203, 203, 203, 255}) {
				t.Errorf("scale %v: %v in the middle, want %d; %v beside it", scale, at(picture, 0, 0), middle, at(picture, 3, 0))
			}
			s.shadows.Add(wall.Drawable)
		}
		wall.Close()
	}
}
