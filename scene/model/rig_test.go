package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func wantNear(t *testing.T, what string, got, want v3) {
	t.Helper()
	if !near3(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func oneNode() *document {
	return newDocument().triangle().with("nodes", `{"name":"n","mesh":0}`)
}

func TestPosesFollowEachInterpolation(t *testing.T) {
	times, sine, cosine := []float32{1, 3}, math32.Sin(math.Pi/6), math32.Cos(math.Pi/6)
	for name, c := range map[string]struct {
		channel func(*document) channel
		want    map[float64]v3 // the corner that rests at (1, 0, 0)
	}{
		"linear": {
			func(d *document) channel { return d.keys(0, "translation", "LINEAR", times, 0, 2, 0, 0, 6, 0) },
			map[float64]v3{-1: xyz(1, 2, 0), 0.5: xyz(1, 2, 0), 1.5: xyz(1, 3, 0), 99: xyz(1, 6, 0)},
		},
		"step": {
			func(d *document) channel { return d.keys(0, "scale", "STEP", []float32{0, 0.1}, 2, 2, 2, 3, 3, 3) },
			map[float64]v3{0.099: xyz(2, 0, 0), 0.1: xyz(3, 0, 0)},
		},
		"cubic": { // y = (t-1)³
			func(d *document) channel {
				return d.keys(0, "translation", "CUBICSPLINE", times, 9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 9, 9, 9)
			},
			map[float64]v3{1.5: xyz(1, 0.125, 0), 2: xyz(1, 1, 0), 4: xyz(1, 8, 0)},
		},
		"slerp":         {func(d *document) channel { return d.turn(0, 120) }, map[float64]v3{0.25: xyz(cosine, sine, 0)}},
		"the short way": {func(d *document) channel { return d.turn(0, 240) }, map[float64]v3{0.25: xyz(cosine, -sine, 0)}},
		"quantised": {
			func(d *document) channel {
				return channel{0, "rotation", "LINEAR", d.floats("SCALAR", 0, 1), d.accessor("VEC4", 5120, 2, "\x00\x00\x00\x7f\x00\x00\x5a\x5a", `,"normalized":true`)}
			},
			map[float64]v3{1.0 / 3: xyz(cosine, sine, 0), 1: xyz(0, 1, 0)},
		},
	} {
		d := oneNode()
		m := readClean(t, "m.glb", d.clip("", c.channel(d)).glb())
		wantBounds(t, m, xyz(0, 0, 0), xyz(1, 1, 0))
		for seconds, want := range c.want {
			wantNear(t, fmt.Sprint(name, " at ", seconds), pose(t, m, 0, seconds).Parts[0].Positions[1], want)
		}
		checkFrames(t, m, 200)
	}
}

func TestASkinFollowsItsJointsAndNotItsNode(t *testing.T) {
	m := readClean(t, "m.glb", armDocument(9).glb())
	wantEqual(t, "clip", m.Rig.Clips[0], model.Clip{Name: "Armature|Bend", Seconds: 1})
	wantEqual(t, "bones", m.Rig.Bones(), 2)
	checkRest(t, m)
	bent := pose(t, m, 0, 1).Parts[0]
	for i, p := range m.Parts[0].Positions {
		turned := xyz(2-p.Y, p.X-2, p.Z)
		wantNear(t, "a vertex", bent.Positions[i], *p.Clone().Lerp(&turned, min(max(p.X-1.5, 0), 1)))
		if n := m.Parts[0].Normals[i]; p.X > 3 {
			wantNear(t, "a normal", bent.Normals[i], xyz(-n.Y, n.X, n.Z))
		}
	}
	checkFrames(t, m, 50)
}

func TestOneMeshFollowsSeveralSkins(t *testing.T) {
	d := skinnedDocument().with("skins", `{"joints":[3]}`).with("nodes", `{"mesh":0,"skin":1}`, `{"scale":[-1,1,1]}`)
	m := readClean(t, "m.glb", d.clip("", d.ramp(1, "translation", 3, 0, 0, 3, 2, 0), d.ramp(3, "translation", 0, 0, 0, 0, 0, 4)).glb())
	checkRest(t, m)
	half := pose(t, m, 0, 0.5)
	wantBounds(t, half, xyz(-1, 0, 0), xyz(3, 2, 2))
	wantFacing(t, half, xyz(0, 0, 1))
}

func TestAVertexKeepsItsFourStrongestJoints(t *testing.T) {
	d := newDocument()
	joints := func(numbers string) int { return d.accessor("VEC4", 5121, 3, strings.Repeat(numbers, 3), "") }
	d.mesh(`"attributes":{"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d,"JOINTS_1":%d,"WEIGHTS_1":%d}`, joints("\x00\x01\x02\x03"),
		d.floats("VEC4", slices.Repeat([]float32{0.1, 0.2, 0.2, 0.2}, 3)...), joints("\x04\x00\x00\x00"), d.floats("VEC4", slices.Repeat([]float32{0.3, 0, 0, 0}, 3)...))
	d.with("skins", `{"joints":[1,2,3,4,5]}`).with("nodes", `{"mesh":0,"skin":0}`, "{}", "{}", "{}", "{}", "{}")
	d.clip("", d.ramp(1, "translation", 0, 0, 0, 7, 0, 0), d.ramp(5, "translation", 0, 0, 0, 0, 0, 9))
	m := readIgnoring(t, "the motion of joints past a vertex's four strongest", "m.glb", d.glb())
	wantBounds(t, pose(t, m, 0, 1), xyz(0, 0, 3), xyz(1, 1, 3))
}

func TestWhatHangsOnOneNodeSharesABone(t *testing.T) {
	d := instancedDocument().with("nodes", `{"children":[0,2],"matrix":[2,0,0,0,0,2,0,0,0,0,2,0,1,0,0,1]}`, `{"mesh":0,"scale":[-1,1,1]}`,
		`{"mesh":0}`, `{"mesh":0,"translation":[0,0,1]}`)
	m := readClean(t, "m.glb", d.clip("", d.turn(1, 90), d.ramp(3, "scale", 1, 1, 1, 1, 1, 1)).glb())
	wantEqual(t, "bones", m.Rig.Bones(), 2)
	checkRest(t, m)
	turned := pose(t, m, 0, 1)
	wantBounds(t, turned, xyz(-3, -2, 0), xyz(1, 4, 4))
	wantFacing(t, turned, xyz(0, 0, 1))
}

func TestAClipRevealsWhatIsScaledToNothing(t *testing.T) {
	m := readClean(t, "m.glb", revealDocument().glb())
	wantSize(t, m, 2, 0.5)
	wantBounds(t, m, xyz(0, 0, 0), xyz(1, 1, 0))
	grown := pose(t, m, 0, 1)
	wantBounds(t, grown, xyz(0, 0, 0), xyz(5, 2, 0))
	wantSize(t, grown, 2, 2.5)
	wantFacing(t, grown, xyz(0, 0, 1))
	checkFrames(t, m, 10)
}

func TestFlatNormalsFollowMorphs(t *testing.T) {
	for _, weights := range []string{"[0]", "[0.25]"} {
		m := readClean(t, "m.glb", flapDocument(weights).glb())
		checkRest(t, m)
		for _, seconds := range []float64{0, 0.5, 1} {
			p := &pose(t, m, 0, seconds).Parts[0]
			vertexAt(t, p, xyz(1, 1, float32(seconds)))
			for corner, vertex := range p.Indices {
				face := front(p, p.Indices[corner-corner%3:])
				wantNear(t, "a normal", p.Normals[vertex], *face.Normalize())
			}
		}
	}
}

func TestOnlyWeightsThatChangeAreChannels(t *testing.T) {
	d := morphDocument(`[0.5,1]`).with("nodes", `{"mesh":0}`, `{"mesh":0}`)
	m := readClean(t, "m.glb", d.clip("", d.ramp(1, "weights", 0, 1, 1, 1)).glb())
	wantEqual(t, "channels", m.Rig.Channels(), 1)
	checkRest(t, m)
	p := pose(t, m, 0, 1).Parts[0]
	wantNear(t, "the still node", p.Positions[0], xyz(0, 0, 1))
	wantNear(t, "the other", p.Positions[3], xyz(0, 0, 2))
	wantNear(t, "its normal", p.Normals[3], xyz(1, 0, 0))

	d = morphDocument(`[1,1]`).with("nodes", `{"mesh":0}`)
	d.clip("", d.ramp(0, "weights", 1, 0, 1, 1), channel{0, "pointer", "LINEAR", d.floats("SCALAR", 0), 0})
	readIgnoring(t, "KHR_animation_pointer, animated morphs of colours, animated morphs of texture coordinates", "m.glb", d.glb())
}

func TestGeneratedTangentsTurnWithTheirBones(t *testing.T) {
	d := newDocument().textured(`{"normalTexture":{"index":0}}`).with("nodes", `{"mesh":0,"scale":[-1,1,1]}`)
	m := readClean(t, "m.glb", d.clip("", d.turn(0, 90)).glb())
	rest, turned := m.Parts[0].Tangents[0], pose(t, m, 0, 1).Parts[0].Tangents[0]
	wantNear(t, "the tangent", xyz(turned.X, turned.Y, turned.W), xyz(0, -1, rest.W))
	m.UsePhong()
	checkSkins(t, m.Rig, m.Parts)
}

func TestFitKeepsAFarOffRigPrecise(t *testing.T) {
	d := newDocument().triangle().with("nodes", `{"translation":[5000000.3,0,0],"scale":[0.1,0.1,0.1],"children":[1]}`, `{"name":"n","mesh":0}`)
	m := readClean(t, "m.glb", d.clip("", d.turn(1, 90)).glb())
	wantEqual(t, "the unfitted joint", m.Rig.JointAt(0, 0, 1)[12], 5000000.3)
	m.Fit(4)
	m.Fit(2)
	checkRest(t, m)
	wantBounds(t, pose(t, m, 0, 1), xyz(-3, -1, 0), xyz(-1, 1, 0))
	at := m.Rig.JointAt(0, 0, 1)
	wantNear(t, "a corner", *math32.NewVector3(1, 0, 0).ApplyMatrix4(&at), xyz(-1, 1, 0))
	checkFrames(t, m, 50)
}

func TestJointsAreFoundThoughLeftOutAndAllocateNothing(t *testing.T) {
	m, err := model.ReadWith(folder("m.glb", armDocument(3).glb()), "m.glb", model.ReadOptions{Only: []string{"Arm"}})
	if err != nil {
		t.Fatal(err)
	}
	hand, ok := m.Rig.Joint(" HA*")
	if _, found := m.Rig.Joint("Foot"); !ok || found || m.Nodes[hand].Name != "Hand" {
		t.Fatal(hand, ok, found)
	}
	var at math32.Matrix4
	wantEqual(t, "allocations", testing.AllocsPerRun(1, func() { at = m.Rig.JointAt(hand, 0, 1) }), 0)
	wantNear(t, "a fingertip", *math32.NewVector3(1, 0, 0).ApplyMatrix4(&at), xyz(2, 3, 0))
	wantEqual(t, "the hand at rest", m.Rig.JointAt(hand, model.Rest, 1), math32.Matrix4(shift(4)))
	wantEqual(t, "no joint", m.Rig.JointAt(99, 99, 1), math32.Matrix4(shift(0)))
}

func TestFindClipTakesTheStrictestReading(t *testing.T) {
	d := oneNode()
	for _, name := range []string{"Rig|run", "RUN", "Run", "0", "Rig|Rig|Die", ""} {
		d.clip(name, d.turn(0, 90))
	}
	m := readClean(t, "m.glb", d.glb())
	for name, want := range map[string]int{"Run": 2, "run": 1, "rig|RUN": 0, "die": 4, "0": 3, "5": 5} {
		if got, err := m.Rig.FindClip(name); got != want || err != nil {
			t.Errorf("%q is clip %d, %v; want %d", name, got, err, want)
		}
	}
	for _, name := range []string{"", "6", "-1", "Rig"} {
		if _, err := m.Rig.FindClip(name); err == nil || !strings.HasSuffix(err.Error(), "has 0 Rig|run, 1 RUN, 2 Run, 3 0, 4 Rig|Rig|Die, 5") {
			t.Errorf("%q: %v", name, err)
		}
	}
	_, baked := m.Rig.Bake(6)
	_, posed := m.Pose(-2, 0)
	_, still := readClean(t, "m.glb", oneNode().glb()).Pose(0, 0)
	if baked == nil || posed == nil || still == nil {
		t.Error(baked, posed, still)
	}
}

func TestADamagedClipKeepsItsNumberAndPlaysWhatIsSound(t *testing.T) {
	for want, damaged := range map[string]func(*document) channel{
		"out of order":   func(d *document) channel { return d.keys(0, "scale", "LINEAR", []float32{1, 0}, 1, 1, 1, 2, 2, 2) },
		"not finite":     func(d *document) channel { return d.ramp(0, "scale", 1, 1, 1, 2, math32.NaN(), 2) },
		"1 values for 2": func(d *document) channel { return d.ramp(0, "scale", 2, 2, 2) },
		"no rotation":    func(d *document) channel { return d.ramp(0, "rotation", make([]float32, 8)...) },
		"no node 7":      func(d *document) channel { return d.turn(7, 90) },
		"no keys":        func(d *document) channel { return d.keys(0, "scale", "STEP", nil) },
		"no accessor 99": func(*document) channel { return channel{0, "scale", "STEP", 99, 0} },
		"interpolation":  func(d *document) channel { return d.keys(0, "scale", "BOUNCE", []float32{0}, 2, 2, 2) },
	} {
		d := oneNode().with("animations", `{"channels":7}`)
		m := read(t, "m.glb", d.clip("Lift", damaged(d), d.ramp(0, "translation", 0, 0, 0, 0, 0, 1)).glb())
		if len(m.Warnings) != 2 || !strings.Contains(m.Warnings[0], "clip 0") || !strings.Contains(m.Warnings[1], want) {
			t.Errorf("warnings %q, want one with %q", m.Warnings, want)
		}
		wantBounds(t, pose(t, m, 0, 1), xyz(0, 0, 0), xyz(1, 1, 0))
		wantBounds(t, pose(t, m, 1, 1), xyz(0, 0, 1), xyz(1, 1, 1))
	}
}

func TestAModelPastALimitOfAnimationStandsStill(t *testing.T) {
	d := newDocument().triangle()
	channels := slices.Repeat([]channel{d.turn(0, 90)}, 4097)
	for i := range channels {
		channels[i].node = d.add("nodes", `{"mesh":0}`)
	}
	m := read(t, "m.glb", d.clip("", channels...).glb())
	wantWarning(t, m, "4096 bones")
	if wantSize(t, m, 4097, 4097.0/2); m.Rig != nil || !slices.Equal(m.Unread, []string{"animations"}) {
		t.Error(m.Rig, m.Unread)
	}
}

func TestBakedFramesStayNearTheExactPose(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 1))
	for range 40 {
		m := readClean(t, "m.glb", tumblingDocument(random).glb())
		m.Fit(1)
		checkRest(t, m)
		checkFrames(t, m, 1500)
	}
}

func TestBakingKeepsOnlyTheFramesThatAreNeeded(t *testing.T) {
	var times, line, noise []float32
	random := rand.New(rand.NewPCG(1, 1))
	for key := range 40_001 {
		times, line, noise = append(times, float32(key)/1000), append(line, float32(min(key, 10_000))/1000, 0, 0), append(noise, random.Float32(), 0, 0)
	}
	d := oneNode()
	d.clip("", d.keys(0, "translation", "LINEAR", times, line...)).clip("", d.keys(0, "translation", "STEP", []float32{0, 1, 2}, 0, 0, 0, 5, 0, 0, 5, 0, 0))
	m := readClean(t, "m.glb", d.clip("", d.keys(0, "translation", "STEP", times, noise...)).glb())
	if got := bake(t, m, 0).Times; len(got) > 4 {
		t.Errorf("a line that stops has frames at %v", got)
	}
	if jump := bake(t, m, 1); !slices.Equal(jump.Times, []float32{0, 1, 1, 2}) || jump.Step != 0 || jump.Bounds.Max.X > 6.01 {
		t.Errorf("a jump gives %+v", jump)
	}
	checkFrameShape(t, m.Rig, bake(t, m, 2), 40)
	wantEqual(t, "frames at rest", len(bake(t, m, model.Rest).Times), 1)
}

func TestAModelWithAnAddedPartStillHasLevels(t *testing.T) {
	m, other := readClean(t, "m.glb", armDocument(9).glb()), readClean(t, "m.glb", oneNode().glb())
	m.Parts = append(m.Parts, other.Parts...)
	if levels, err := m.Levels(t.Context(), nil); err != nil || len(levels) == 0 {
		t.Error(len(levels), err)
	}
	if _, err := m.Pose(0, 0); err == nil {
		t.Error("it was posed")
	}
}
