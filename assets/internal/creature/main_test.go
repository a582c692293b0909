package main

import (
	"path/filepath"
	"testing"

	"github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model"
)

func read(t *testing.T, path string) *model.Model {
	t.Helper()
	m, err := model.ReadFile(path)
	if err != nil || len(m.Warnings) > 0 {
		t.Fatal(err, m)
	}
	return m
}

func posed(t *testing.T, m *model.Model, clip int, share float32) *model.Model {
	t.Helper()
	p, err := m.Pose(clip, float64(share*m.Rig.Clips[clip].Seconds))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func alike(a, b *model.Model) bool {
	p, q := a.Parts[0], b.Parts[0]
	for i := range min(len(p.Indices), len(q.Indices)) {
		if j, k := p.Indices[i], q.Indices[i]; p.Positions[j].DistanceTo(&q.Positions[k]) > 1e-3 || p.Colors[j] != q.Colors[k] {
			return false
		}
	}
	return len(p.Indices) == len(q.Indices)
}

const saved = "../../models/creature.glb"

func TestTheFileIsWhatTheGeneratorWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "creature.glb")
	if err := gltf.SaveBinary(document(), path); err != nil {
		t.Fatal(err)
	}
	got, want := read(t, saved), read(t, path)
	for i, c := range want.Rig.Clips {
		for step := range 25 {
			if share := float32(step) / 24; got.Rig.Clips[i] != c || !alike(posed(t, got, i, share), posed(t, want, i, share)) {
				t.Fatalf("%s differs at %v; run go generate ./assets", c.Name, share)
			}
		}
	}
}

func TestClipsLoopAndStayOnTheGround(t *testing.T) {
	m := read(t, saved)
	for i, c := range m.Rig.Clips {
		if loops := alike(posed(t, m, i, 0), posed(t, m, i, 1)); loops != (c.Name != "Die") {
			t.Errorf("%s loops: %v", c.Name, loops)
		}
		for step := range 25 {
			if low := posed(t, m, i, float32(step)/24).Bounds().Min.Y; low < -0.02 || low > 0.08 {
				t.Errorf("at step %d of %s, the lowest point is at %v", step, c.Name, low)
			}
		}
	}
}
