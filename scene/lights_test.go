package scene_test

import (
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// untouched returns a way to draw the scene with g3n's shaders as they are in its module, since
// package scene extends the registered ones.
func (s *studio) untouched() func() *image.RGBA {
	dir := strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/g3n/engine").Output())))
	read := func(name string) string {
		return string(must(os.ReadFile(filepath.Join(dir, "renderer", "shaders", name+".glsl"))))
	}
	r := renderer.NewRenderer(window.GL)
	check(s, r.AddDefaultShaders())
	r.AddChunk("lights", read("include/lights"))
	r.AddChunk("phong_model", read("include/phong_model"))
	r.AddShader("standard_fragment", read("standard_fragment"))
	r.AddShader("physical_fragment", read("physical_fragment"))
	return func() *image.RGBA {
		s.render(r.Render)
		return window.Capture()
	}
}

func programs() int {
	var stats gls.Stats
	window.GL.Stats(&stats)
	return stats.Shaders
}

func plainCard(x, y float32, m material.IMaterial) *graphic.Mesh {
	card := graphic.NewMesh(geometry.NewPlane(2, 2), m)
	card.SetPosition(x, y, 0)
	return card
}

func plainMatte() *material.Standard {
	m := material.NewStandard(math32.NewColor("white"))
	m.SetSpecularColor(&math32.Color{})
	return m
}

var lampKinds = map[string]func() core.INode{
	"point":       func() core.INode { return light.NewPoint(&math32.Color{R: 1, G: 0.3}, 1) },
	"ambient":     func() core.INode { return light.NewAmbient(&math32.Color{R: 1, B: 1}, 0.2) },
	"directional": func() core.INode { return light.NewDirectional(&math32.Color{G: 1, B: 0.3}, 0.2) },
	"spot in a group": func() core.INode {
		spot := light.NewSpot(&math32.Color{R: 0.3, B: 1}, 2)
		spot.SetDirection(0, 0, -1)
		spot.SetAngularDecay(1)
		return core.NewNode().Add(spot)
	},
}

func lampPool(build func() core.INode, opts pool.Options) *scene.PrefabPool[core.INode] {
	return must(scene.NewPrefabPool(func() (core.INode, error) { return build(), nil }, opts))
}

func TestPooledLightsLightAsPlainG3nDoesWithOneShader(t *testing.T) {
	for name, build := range lampKinds {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.root.RemoveAll(false) // so that the only lights are pooled
			tinted := material.NewStandard(math32.NewColor("orange"))
			tinted.SetAmbientColor(math32.NewColor("blue"))
			s.root.Add(plainCard(-1, 1, tinted)).Add(plainCard(1, 1, material.NewPhysical().SetMetallicFactor(0)))
			plain, pooled, twin := s.untouched(), core.NewNode(), core.NewNode().Add(plainCard(0, -1, plainMatte()))
			card, lamps := s.add(kinds[0], modelOf(square(0, matte)), 1), lampPool(build, pool.Options{Size: 150})
			card.put(placed(0, -1, 0))
			s.root.Add(pooled.Add(card.Drawable).Add(lamps)).Add(twin)
			compare := func(what string) {
				twin.SetVisible(false)
				pooled.SetVisible(true)
				before, got := programs(), s.picture()
				want(t, "shaders built for "+what, programs()-before, 0)
				twin.SetVisible(true)
				pooled.SetVisible(false)
				s.same("plain g3n and a pool with "+what, got, plain())
			}
			twin.SetVisible(false)
			s.picture()
			var handles []pool.Handle
			for _, x := range []float32{-2, 0, 2} {
				h, _, err := lamps.Spawn(scene.At(x, 0, 2))
				check(t, err)
				handles = append(handles, h)
				lamp := build()
				lamp.GetNode().SetPosition(x, 0, 2)
				twin.Add(lamp)
			}
			compare("three")
			check(t, lamps.Release(handles[0]))
			check(t, lamps.Release(handles[2]))
			twin.RemoveAt(3)
			twin.RemoveAt(1)
			compare("the middle one")
			lamps.ReleaseAll()
			twin.RemoveAt(1)
			compare("none") // last, as g3n never binds the normals of a mesh that it first draws without lights
		})
	}
}

func TestDarkLightsChangeNoMaterialOfAPool(t *testing.T) {
	physical, both := matte, matte
	physical.Physical, both.DoubleSided = model.Physical{Enabled: true, Roughness: 0.5}, true
	s := newStudio(t)
	s.add(kinds[0], modelOf(square(0, physical)), 1).put(placed(-1, 0, 0))
	back := placed(1, 0, 0)
	back.Rotation = math32.Quaternion{Y: 1}
	s.add(kinds[0], modelOf(square(0, both)), 1).put(back)
	lamps, after := lampPool(lampKinds["point"], pool.Options{Size: 8}), lampKinds["point"]()
	after.GetNode().SetPosition(1, 0, 1)
	s.root.Add(lamps).Add(after) // on the far side of the padding
	got := s.picture()
	lamps.Close()
	s.same("a scene with a dark pool and without", got, s.picture())
	front := plainCard(1, 0, plainMatte())
	front.SetPositionZ(0.001)
	s.root.Add(front)
	s.same("the back of a face and the front of g3n's", got, s.picture())
}

func TestLightsComeAndGoWithoutAShaderOrAnAllocation(t *testing.T) {
	t.Run("ours", func(t *testing.T) { churnLights(t, false) })
	t.Run("g3n's", func(t *testing.T) { churnLights(t, true) })
}

func churnLights(t *testing.T, stock bool) {
	s, hand, random := newStudio(t), core.NewNode(), rand.New(rand.NewPCG(1, 2))
	render := s.renderer.Render
	if stock {
		render = s.renderer.RenderStock
	}
	glow := material.NewStandard(math32.NewColor("yellow"))
	glow.SetUseLights(material.UseLightNone) // a shader that nothing else has
	pools := []*scene.PrefabPool[core.INode]{
		lampPool(lampKinds["point"], pool.Options{Size: 150}),
		lampPool(lampKinds["spot in a group"], pool.Options{Size: 5}),
		lampPool(func() core.INode {
			glow.Incref()
			bullet := plainCard(0, 0, glow)
			bullet.Add(lampKinds["point"]())
			return bullet
		}, pool.Options{Size: 5}),
	}
	s.root.Add(hand).Add(plainCard(0, 0, plainMatte()))
	for _, p := range pools {
		s.root.Add(p)
	}
	s.add(kinds[0], cube(), 1).put(placed(3, 0, 0))
	s.render(render)
	built := programs()
	var lives [3][5]pool.Handle
	churn := func() {
		for range 60 {
			k := random.IntN(len(pools))
			if h := &lives[k][random.IntN(5)]; pools[k].Release(*h) != nil {
				*h, _, _ = pools[k].Spawn(scene.At(0, 0, 1))
			}
			_ = render(s.root, s.camera)
		}
	}
	if n := allocs.Count(churn); !stock {
		want(t, "allocations", n, 0)
	}
	_, torch, _ := pools[0].Spawn(scene.Pose{})
	hand.Add(torch)
	s.render(render)
	hand.SetVisible(false)
	pools[0].SetVisible(false)
	pools[1].Close()
	s.render(render)
	want(t, "shaders", programs(), built)
}

func TestShadersMakeRoomForLightsInSteps(t *testing.T) {
	for name, c := range map[string]struct {
		opts        pool.Options
		live, waits int
	}{
		"growing and trimmed": {pool.Options{Size: 1, WhenEmpty: pool.Grow, IdleTrim: time.Second}, 32, 0},
		"past one step":       {pool.Options{Size: 150}, 64, 1},
		"unpooled":            {pool.Options{Size: 150, Unpooled: true}, 2, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.root.RemoveAll(false)
			s.root.Add(light.NewDirectional(&math32.Color{}, 0)) // or g3n would not bind the card's normals
			lamps := lampPool(func() core.INode {
				l := light.NewPoint(math32.NewColor("white"), 1/float32(c.live))
				l.SetQuadraticDecay(0)
				return l
			}, c.opts)
			s.root.Add(lamps).Add(plainCard(0, 0, plainMatte()))
			s.render(s.renderer.Render)
			built := programs()
			for range c.live {
				_, _, _ = lamps.Spawn(scene.At(0, 0, 4))
				s.render(s.renderer.Render)
			}
			want(t, "the light of all, over 1 + 4", at(window.Capture(), 0, 0).G, 255/5)
			lamps.ReleaseAll()
			for range 10 {
				lamps.Update(time.Second)
				s.render(s.renderer.Render)
			}
			want(t, "shaders built", programs()-built, c.waits)
		})
	}
}
