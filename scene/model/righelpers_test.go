package model_test

import (
	"math"
	"slices"
	"sort"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func pose(t testing.TB, m *model.Model, clip int, seconds float64) *model.Model {
	t.Helper()
	posed, err := m.Pose(clip, seconds)
	if err != nil {
		t.Fatal(err)
	}
	return posed
}

func bake(t testing.TB, m *model.Model, clip int) *model.Frames {
	t.Helper()
	frames, err := m.Rig.Bake(clip)
	if err != nil {
		t.Fatal(err)
	}
	return frames
}

// blend returns the frame for a time, as a GPU would work it out.
func blend(r *model.Rig, f *model.Frames, seconds float32) []math32.Vector4 {
	next := sort.Search(len(f.Times), func(i int) bool { return f.Times[i] > seconds })
	frame := slices.Clone(f.Data[(next-1)*r.FrameSize():][:r.FrameSize()])
	for i := 0; i < len(frame) && next < len(f.Times); i++ {
		frame[i].Lerp(&f.Data[next*r.FrameSize()+i], (seconds-f.Times[next-1])/(f.Times[next]-f.Times[next-1]))
	}
	return frame
}

// skinned follows the formula that Skin documents.
func skinned(r *model.Rig, frame []math32.Vector4, s *model.Skin, vertex int) (sum v3) {
	p := s.Positions[vertex]
	for _, m := range s.MorphsOf(vertex) {
		p.Add(m.Position.MultiplyScalar(frame[3*r.Bones()+int(m.Channel/4)].Component(int(m.Channel % 4))))
	}
	point := math32.Vector4{X: p.X, Y: p.Y, Z: p.Z, W: 1}
	for k, bone := range s.Bones[vertex] {
		rows := frame[3*int(bone):]
		moved := xyz(rows[0].Dot(&point), rows[1].Dot(&point), rows[2].Dot(&point))
		sum.Add(moved.MultiplyScalar(float32(s.Weights[vertex][k]) / math.MaxUint16))
	}
	return sum
}

// checkFrames compares the first clip, baked, with exact poses.
func checkFrames(t testing.TB, m *model.Model, samples int) {
	t.Helper()
	const clip = 0
	f, size, end := bake(t, m, clip), float32(longestSide(m)), m.Rig.Clips[clip].Seconds
	checkFrameShape(t, m.Rig, f, end)
	for k := range samples + 1 {
		seconds := end * (float32(k) / float32(samples))
		frame, exact := blend(m.Rig, f, seconds), pose(t, m, clip, float64(seconds))
		for i, p := range m.Parts {
			for vertex, want := range exact.Parts[i].Positions {
				got := skinned(m.Rig, frame, p.Skin, vertex)
				if !(got.DistanceTo(&want) <= 0.002*size) {
					t.Fatalf("clip %d at %v s: a vertex is at %v, not %v", clip, seconds, got, want)
				}
				if !f.Bounds.ContainsPoint(&got) || !f.Bounds.ContainsPoint(&want) {
					t.Fatalf("clip %d at %v s: %v is outside %v", clip, seconds, got, f.Bounds)
				}
			}
		}
	}
	for k := 1; k < len(f.Times); k++ {
		for _, p := range m.Parts {
			for vertex := 0; vertex < len(p.Positions) && f.Times[k-1] < f.Times[k]; vertex++ {
				from, to := skinned(m.Rig, f.Data[(k-1)*m.Rig.FrameSize():], p.Skin, vertex), skinned(m.Rig, f.Data[k*m.Rig.FrameSize():], p.Skin, vertex)
				if step := from.DistanceTo(&to); step > f.Step+1e-5*size {
					t.Fatalf("clip %d: a vertex moves %v before frame %d, and Step is %v", clip, step, k, f.Step)
				}
			}
		}
	}
}

func checkFrameShape(t testing.TB, r *model.Rig, f *model.Frames, end float32) {
	t.Helper()
	n := len(f.Times)
	if n == 0 || n > 4096 || f.Times[0] != 0 || f.Times[n-1] != end || !slices.IsSorted(f.Times) || len(f.Data) != n*r.FrameSize() {
		t.Fatalf("%d vectors for the %d times %v of a clip of %v s", len(f.Data), n, f.Times[:min(n, 20)], end)
	}
}

// checkSkins checks the promises that Skin makes, for the parts of a model or of one of its levels.
func checkSkins(t testing.TB, r *model.Rig, parts []model.Part) {
	t.Helper()
	for _, p := range parts {
		s, n := p.Skin, len(p.Positions)
		if (s == nil) != (r == nil) {
			t.Fatalf("skin %p with rig %p", s, r)
		} else if s == nil {
			continue
		}
		if len(s.Positions) != n || len(s.Normals) != n || len(s.Bones) != n || len(s.Weights) != n || len(s.Tangents) != len(p.Tangents) ||
			s.MorphStarts != nil && (len(s.MorphStarts) != n+1 || int(s.MorphStarts[n]) != len(s.Morphs)) {
			t.Fatalf("the skin does not have %d vertices", n)
		}
		for i, w := range s.Weights {
			if int(w[0])+int(w[1])+int(w[2])+int(w[3]) != math.MaxUint16 || w[0] < w[1] || w[1] < w[2] || w[2] < w[3] ||
				int(slices.Max(s.Bones[i][:])) >= r.Bones() || !near(s.Normals[i].Length(), 1) {
				t.Fatalf("vertex %d has bones %v of %d, weights %v and normal %v", i, s.Bones[i], r.Bones(), w, s.Normals[i])
			}
			if slices.ContainsFunc(s.MorphsOf(i), func(m model.Morph) bool { return int(m.Channel) >= r.Channels() }) {
				t.Fatalf("vertex %d has morphs %v of %d channels", i, s.MorphsOf(i), r.Channels())
			}
		}
	}
}

// checkRest checks that the skins at rest give the parts.
func checkRest(t testing.TB, m *model.Model) {
	t.Helper()
	rest, size := pose(t, m, model.Rest, 0), float32(longestSide(m))
	for i, p := range m.Parts {
		for vertex, want := range p.Positions {
			got, normal := rest.Parts[i].Positions[vertex], rest.Parts[i].Normals[vertex]
			if got.DistanceTo(&want) > 1e-4*size || normal.Dot(&p.Normals[vertex]) < 0.999 {
				t.Fatalf("at rest, vertex %d is at %v facing %v, not at %v facing %v", vertex, got, normal, want, p.Normals[vertex])
			}
		}
	}
}
