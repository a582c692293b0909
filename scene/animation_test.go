package scene_test

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

const ms = time.Millisecond

// alike allows for the baked frames, which may move an edge by a fraction of a pixel and so its shading a little.
func (s *studio) alike(what string, got, want *image.RGBA) {
	s.Helper()
	wrong := 0
	for i := 0; i < len(got.Pix); i += 4 {
		for c := range 3 {
			if d := int(got.Pix[i+c]) - int(want.Pix[i+c]); d > 8 || d < -8 {
				wrong++
				break
			}
		}
	}
	if covered(want) < 300 || wrong > covered(want)/60 {
		s.Fatalf("%s: %d pixels differ; %d and %d are not black", what, wrong, covered(got), covered(want))
	}
}

// A posing is an object and the exact pose that it should show.
type posing struct {
	scene.Entity
	clip    string
	seconds float64
}

// showsPoses compares the picture with one in which a still model stands in for each object of p.
func (s *studio) showsPoses(what string, p subject, objects ...posing) {
	s.Helper()
	got := s.picture()
	p.GetNode().SetVisible(false)
	defer p.GetNode().SetVisible(true)
	for _, o := range objects {
		still := s.add(kinds[2], stillPuppet(o.clip, o.seconds), 1)
		defer still.Close()
		if still.put(o.Entity); s.shadows != nil {
			s.shadows.Add(still.Drawable)
		}
	}
	s.alike(what, got, s.picture())
}

func turned(e scene.Entity, angle float32, scale math32.Vector3) scene.Entity {
	e.Rotation.SetFromAxisAngle(&math32.Vector3{Y: 1}, angle)
	e.Scale = scale
	return e
}

func TestEachObjectIsDrawnInTheExactPoseOfItsOwnClipAndTime(t *testing.T) {
	everyKind(t, func(s *studio, k kind) {
		p, random := s.add(k, puppet(), 4), rand.New(rand.NewPCG(1, 2))
		objects := []posing{
			{placed(-1.5, 1, 1), "Bend", 0},
			{turned(placed(2, 1, 0), 0.7, math32.Vector3{X: 1, Y: 1.3, Z: 0.8}), "Swing", 0},
			{placed(-3.5, -3.5, 0), "Hop", 0},
			{turned(placed(2, -3.5, 0), -0.3, math32.Vector3{X: -1, Y: 1, Z: 1}), "Swell", 0},
		}
		for i := range objects {
			start := time.Duration(random.IntN(1000)) * ms
			check(s, p.Play(p.put(objects[i].Entity), objects[i].clip, scene.Playback{Start: start}))
			objects[i].seconds = start.Seconds()
		}
		for range 4 {
			dt := time.Duration(random.Int64N(int64(time.Second)))
			p.Update(dt)
			for i := range objects {
				objects[i].seconds = math.Mod(objects[i].seconds+dt.Seconds(), 1)
			}
			s.showsPoses(fmt.Sprint(objects), p, objects...)
		}
	})
}

func TestAStepInAClipIsNotSmeared(t *testing.T) {
	s := newStudio(t)
	p := s.add(kinds[2], puppet(), 1)
	check(s, p.Play(p.put(placed(0, -1, 3)), "Hop", scene.Playback{Start: 399 * ms}))
	s.showsPoses("before it", p, posing{placed(0, -1, 3), "Hop", 0.2})
	p.Update(2 * ms)
	s.showsPoses("after it", p, posing{placed(0, -1, 3), "Hop", 0.5})
}

func TestClipsAreDrawnBetweenSteps(t *testing.T) {
	bothWays(t, func(s *studio, k kind) {
		p := s.add(k, puppet(), 1)
		h := p.put(placed(0, -1, 3))
		check(s, p.Play(h, "Bend", scene.Playback{}))
		p.Remember()
		p.Update(800 * ms)
		check(s, p.SetSpeed(h, 1)) // as a game does in each step, to match its velocity
		for _, blend := range []float32{0.1, 0.6} {
			p.SetBlend(blend)
			s.showsPoses(fmt.Sprint("at ", blend), p, posing{placed(0, -1, 3), "Bend", 0.8 * float64(blend)})
		}
	})
}

func TestAPosedObjectCastsItsShadowAndIsNotCulledByItsRestPose(t *testing.T) {
	bothWays(t, func(s *studio, k kind) {
		p := s.add(k, puppet(), 2)
		far, near := posing{placed(-27, -3, 1), "Leave", 0.9}, posing{placed(2, 0, 2), "Swell", 0.9}
		for _, o := range []posing{far, near} {
			check(s, p.Play(p.put(o.Entity), o.clip, scene.Playback{Start: 900 * ms}))
		}
		s.showsPoses("without shadows", p, far, near)
		s.withWall()
		s.shadows.Add(p.Drawable)
		s.showsPoses("with them", p, far, near)
		want(s, "the bud's shadow", at(s.picture(), 0.7+0.6, 0.4).G < 100, true)
	})
}

func TestTheNextLifeIsAtRest(t *testing.T) {
	bothWays(t, func(s *studio, k kind) {
		p := s.add(k, puppet(), 1)
		h := p.put(placed(0, -1, 3))
		atRest := s.picture()
		check(s, p.Play(h, "Swell", scene.Playback{Start: 900 * ms}))
		check(s, p.Play(h, "Hop", scene.Playback{Start: 900 * ms, Fade: time.Minute, Release: true}))
		want(s, "posed", differing(s.picture(), atRest) > 500, true)

		next := p.put(placed(0, -1, 3))
		p.Update(time.Second)
		s.alike("the next life", s.picture(), atRest)
		clip, _ := p.Playing(next)
		want(s, "its clip", clip, scene.Rest)
		want(s, "the old handle", p.Play(h, "Bend", scene.Playback{}), pool.ErrStale)
	})
}

func TestAStillPoolAndAPosedOneShareAModel(t *testing.T) {
	bothWays(t, func(s *studio, k kind) {
		m := puppet()
		still, posed := s.add(k, m, 1), s.add(k, m, 1)
		still.put(placed(2, -1, 2))
		h := posed.put(placed(-1, -1, 2))
		s.picture()
		for _, clip := range []string{"Bend", "Swell", "Swing"} { // each is baked after the last was uploaded
			check(s, posed.Play(h, clip, scene.Playback{Start: 600 * ms}))
			s.showsPoses(clip, posed, posing{placed(-1, -1, 2), clip, 0.6})
		}
		s.showsPoses("the still one", still, posing{placed(2, -1, 2), "Bend", 0})
	})
}

func TestACloneKeepsItsPose(t *testing.T) {
	s := newStudio(t)
	p := s.add(kinds[0], puppet(), 1)
	h := p.put(placed(0, -1, 3))
	check(s, p.Play(h, "Bend", scene.Playback{Start: 700 * ms}))
	before, clone := s.picture(), p.Drawable.(*scene.NodePool).Get(h).Clone()
	p.Close()
	s.root.Add(core.NewNode().Add(clone))
	s.same("the clone", s.picture(), before)
}

func TestAFadeIsDrawnWhereTheJointsSayItIs(t *testing.T) {
	bothWays(t, func(s *studio, k kind) {
		p := s.add(k, puppet(), 1)
		h := p.put(placed(-3, -1, 2))
		shoulder := func(x float32) {
			s.Helper()
			if got := must(p.Joint(h, "Shoulder")).Position.X + 3; math32.Abs(got-x) > 1e-3 {
				s.Fatalf("the shoulder has moved by %v, want %v", got, x)
			}
			s.showsPoses(fmt.Sprint("moved by ", x), p, posing{placed(x-3, -1, 2), "Bend", 0})
		}
		check(s, p.Play(h, "Hop", scene.Playback{Start: 800 * ms, Once: true, Fade: time.Second}))
		shoulder(0)
		p.Update(750 * ms)
		shoulder(0.75 * 2)
		// A fade that cuts another short starts from the blend, and the clips in it play on.
		check(s, p.Play(h, "Leave", scene.Playback{Speed: 0.2, Fade: time.Second}))
		shoulder(0.75 * 2)
		p.Update(500 * ms)
		shoulder(0.5*0.75*2 + 0.5*3)
		p.Update(500 * ms)
		check(s, p.Play(h, scene.Rest, scene.Playback{Fade: time.Second}))
		p.Update(800 * ms)
		shoulder(0.2 * 30 * 0.2 * 1.8)
		p.Update(time.Hour)
		shoulder(0)
	})
}

func TestAJointIsWhereTheClipAndTheObjectPutIt(t *testing.T) {
	for _, c := range []struct {
		model  *scene.Model
		toPool func(math32.Vector3) math32.Vector3 // from the file's space
	}{
		{puppet(), func(v math32.Vector3) math32.Vector3 { return v }},
		{puppet().Sized(24).ZUp(), func(v math32.Vector3) math32.Vector3 { return math32.Vector3{X: 10 * v.X, Y: 10 * v.Z, Z: -10 * v.Y} }},
		{puppetWith(scene.LoadOptions{NoLevels: true}), func(v math32.Vector3) math32.Vector3 {
			return *v.Sub(&math32.Vector3{X: 0.35, Y: 1.2}).DivideScalar(2.4)
		}},
	} {
		for _, scale := range []math32.Vector3{{X: 1, Y: 1, Z: 1}, {X: -2, Y: 2, Z: 2}} {
			p := must(scene.NewEntityPool(c.model, pool.Options{}))
			h, e, _ := p.Spawn(scene.Pose{})
			*e = turned(placed(3, 4, 5), 1, scale)
			place := func(t scene.Transform, v math32.Vector3) *math32.Vector3 {
				return v.ApplyMatrix4(new(math32.Matrix4).Compose(&t.Position, &t.Rotation, &t.Scale))
			}
			for k := range 5 { // the first is before any clip
				angle := float32(k) / 5 * math32.Pi / 2
				lamp, perUnit := must(p.Joint(h, "Lamp")), c.model.Extent().X/1.5
				for _, along := range []float32{0, 1} { // the second point tells the rotation and the scale
					inFile := math32.Vector3{X: -(1 + along) * math32.Sin(angle), Y: 1 + (1+along)*math32.Cos(angle)}
					got, want := place(lamp, math32.Vector3{Y: along * perUnit}), place(scene.Transform{Pose: e.Pose, Scale: scale}, c.toPool(inFile))
					if !(got.DistanceTo(want) < 1e-3) {
						t.Fatalf("scale %v, angle %v, %v along the lamp: got %v, want %v", scale, angle, along, got, want)
					}
				}
				check(t, p.Play(h, "Bend", scene.Playback{Start: time.Duration(k+1) * 200 * ms}))
			}
			p.Close()
		}
	}
}

func TestAClipKeepsTimeByThePoolsClock(t *testing.T) {
	for _, c := range []struct {
		how       scene.Playback
		after, at time.Duration
		finished  bool
	}{
		{scene.Playback{}, 2250 * ms, 250 * ms, false},
		{scene.Playback{Speed: 2, Start: 1100 * ms}, 100 * ms, 300 * ms, false},
		{scene.Playback{Speed: -1}, 100 * ms, 900 * ms, false},
		{scene.Playback{Start: -300 * ms}, 100 * ms, 800 * ms, false},
		{scene.Playback{Once: true}, 990 * ms, 990 * ms, false},
		{scene.Playback{Once: true}, time.Second, time.Second, true},
		{scene.Playback{Once: true, Speed: 1000}, 10_000 * time.Hour, time.Second, true},
		{scene.Playback{Once: true, Speed: -2}, 100 * ms, 800 * ms, false},
		{scene.Playback{Once: true, Speed: -2}, time.Second, 0, true},
	} {
		p := must(scene.NewEntityPool(puppet(), pool.Options{}))
		p.Update(1000 * time.Hour)
		h, _, _ := p.Spawn(scene.Pose{})
		check(t, p.Play(h, "bend", c.how))
		p.Update(c.after)
		if clip, at := p.Playing(h); clip != "bend" || (at-c.at).Abs() > ms/10 || p.Finished(h) != c.finished {
			t.Errorf("%+v after %v: %q at %v, finished %v", c.how, c.after, clip, at, p.Finished(h))
		}
		p.Close()
	}
}

func TestChangesOfSpeedAddUp(t *testing.T) {
	p, random := must(scene.NewEntityPool(puppet(), pool.Options{})), rand.New(rand.NewPCG(3, 4))
	defer p.Close()
	h, _, _ := p.Spawn(scene.Pose{})
	check(t, p.Play(h, "Bend", scene.Playback{}))
	seconds := 0.0
	for range 2000 {
		speed, dt := float32(random.IntN(9)-3)/2, time.Duration(random.IntN(3000))*ms
		check(t, p.SetSpeed(h, speed))
		p.Update(dt)
		seconds += float64(speed) * dt.Seconds()
		if _, at := p.Playing(h); math.Abs(math.Remainder(at.Seconds()-seconds, 1)) > 2e-3 {
			t.Fatalf("after %v it is at %v, want %v s in all", p.Now(), at, seconds)
		}
	}
}

func TestAClipCanReleaseItsObjectWhenItEnds(t *testing.T) {
	p := must(scene.NewNodePool(puppet(), pool.Options{}))
	defer p.Close()
	dying, _, _ := p.Spawn(scene.Pose{})
	saved, _, _ := p.Spawn(scene.Pose{})
	brief, _, _ := p.Spawn(scene.Pose{})
	for range 3 {
		check(t, errors.Join(p.Play(dying, "Bend", scene.Playback{Release: true}), p.Play(saved, "Bend", scene.Playback{Release: true})))
	}
	check(t, p.Play(brief, "Stay", scene.Playback{Release: true}))
	p.Update(900 * ms)
	want(t, "alive before the end", [3]bool{dying.Alive(), saved.Alive(), brief.Alive()}, [3]bool{true, true, false})
	check(t, p.Play(saved, "Hop", scene.Playback{Once: true}))
	p.Update(2 * time.Second)
	want(t, "alive after it", [2]bool{dying.Alive(), saved.Alive()}, [2]bool{false, true})
}

func TestAWrongClipOrJointIsAnErrorThatSaysWhy(t *testing.T) {
	p, cubes := must(scene.NewNodePool(puppet(), pool.Options{})), must(scene.NewNodePool(cube(), pool.Options{}))
	defer p.Close()
	defer cubes.Close()
	h, _, _ := p.Spawn(scene.Pose{})
	box, _, _ := cubes.Spawn(scene.Pose{})
	_, noJoint := p.Joint(h, "Knee")
	_, noJoints := cubes.Joint(box, "Knee")
	for words, err := range map[string]error{
		"Swing": p.Play(h, "Dance", scene.Playback{}), "Hop": p.Prepare("Bend", "99"), "NaN": p.Play(h, "Bend", scene.Playback{Speed: math32.NaN()}),
		"1000": p.SetSpeed(h, 1e9), "no clips": cubes.Play(box, "Bend", scene.Playback{}), "Knee": noJoint, "no joints": noJoints,
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	s := newStudio(t)
	s.withWall()
	for _, k := range []kind{kinds[0], kinds[2]} {
		p, step := s.add(k, puppetWith(scene.LoadOptions{}), 40), 0
		s.shadows.Add(p.Drawable)
		clips := []string{"Bend", "Swell", "Hop", scene.Rest}
		frame := func() {
			step++
			h := p.put(placed(float32(step%7), 0, -float32(step%30)))
			_ = p.Play(h, clips[step%4], scene.Playback{})
			_ = p.Play(h, clips[step%3], scene.Playback{Fade: 200 * ms, Release: step%2 == 0, Speed: 3})
			_, _ = p.Joint(h, "Lamp")
			p.Raycast(scene.Ray{Origin: math32.Vector3{X: 3, Z: 9}, Direction: math32.Vector3{Z: -1}})
			p.Remember()
			p.Update(time.Second / 60)
			p.SetBlend(0.5)
			s.render(s.renderer.Render)
		}
		for range 80 {
			frame()
		}
		want(s, k.name+": allocations", allocs.Count(func() {
			for range 60 {
				frame()
			}
		}), 0)
		p.Close()
	}
}

func TestARayMeetsAnObjectAsItIsPosed(t *testing.T) {
	p, random := must(scene.NewNodePool(puppet(), pool.Options{})), rand.New(rand.NewPCG(5, 6))
	defer p.Close()
	h, _, _ := p.Spawn(scene.Pose{})
	for _, clip := range []string{"Bend", "Swing", "Hop", "Swell", "Leave"} {
		check(t, p.Play(h, clip, scene.Playback{}))
		p.Update(830 * ms)
		still := must(scene.NewNodePool(stillPuppet(clip, 0.83), pool.Options{}))
		_, _, _ = still.Spawn(scene.Pose{})
		box, hits, wrong := still.Model().Bounds(), 0, 0
		for range 1000 {
			ray := scene.Ray{Direction: math32.Vector3{Z: -1}, Origin: math32.Vector3{
				X: box.Min.X + random.Float32()*(box.Max.X-box.Min.X), Y: box.Min.Y + random.Float32()*(box.Max.Y-box.Min.Y), Z: 9,
			}}
			got, met := p.Raycast(ray)
			want, meant := still.Raycast(ray)
			if meant {
				hits++
			}
			if met != meant || math32.Abs(got.Distance-want.Distance) > 0.03 { // it grazes an edge
				wrong++
			}
		}
		if hits < 200 || wrong > 15 {
			t.Errorf("%s: %d of %d hits are wrong", clip, wrong, hits)
		}
		still.Close()
	}
}

func TestLevelsOfDetailMoveAsTheFullMeshDoes(t *testing.T) {
	s := newStudio(t)
	own := must(puppet().WithLevels(scene.Level{Model: stillPuppet("Bend", 0), Pixels: 500}))
	p := s.add(kinds[2], own, 1)
	check(s, p.Play(p.put(placed(0, -1, 3)), "Bend", scene.Playback{Start: 800 * ms}))
	alike := func(share int) (triangles int) {
		coarse, triangles, apart := s.picture(), p.DrawnTriangles(), 0
		p.SetDetail(0)
		full := s.picture()
		for i := range side * side {
			if (coarse.RGBAAt(i%side, i/side).G == 0) != (full.RGBAAt(i%side, i/side).G == 0) {
				apart++
			}
		}
		if apart > covered(full)/share {
			t.Errorf("the outline differs in %d pixels of %d", apart, covered(full))
		}
		return triangles
	}
	p.ShowLevels(true)
	want(s, "it is the user's level that is drawn", at(s.picture(), 0, -1).B < 100, true)
	alike(20)
	p.Close()

	p = s.add(kinds[2], puppetWith(scene.LoadOptions{}), 100)
	for i := range 100 {
		e := turned(placed(float32(i%10)*0.9-4, float32(i/10)*0.9-4, 0), float32(i), math32.Vector3{X: 0.7, Y: 0.7, Z: 0.7})
		check(s, p.Play(p.put(e), []string{"Bend", "Swing", "Swell"}[i%3], scene.Playback{Start: time.Duration(i) * 10 * ms}))
	}
	if triangles := alike(5); triangles > p.DrawnTriangles()/2 {
		t.Errorf("%d triangles of %d", triangles, p.DrawnTriangles())
	}
}

func TestAModelWhosePartsWereChangedStandsStillAndSaysSo(t *testing.T) {
	s, data := newStudio(t), must(model.Read(puppetFiles(), "puppet.glb"))
	data.Parts = append(data.Parts, square(0, matte))
	m := must(scene.NewModel(data))
	p := s.add(kinds[2], m, 1)
	if err := p.Play(p.put(placed(0, 0, 0)), "Bend", scene.Playback{}); err == nil || len(m.Warnings()) != 1 || covered(s.picture()) == 0 {
		t.Errorf("got %v and %q", err, m.Warnings())
	}
}
