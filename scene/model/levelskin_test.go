package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

// skinnedLevels checks what holds for the levels of any animated model.
func skinnedLevels(t *testing.T, d *document) (m *model.Model, levels []*model.Model, errors []float32) {
	t.Helper()
	m = readClean(t, "m.glb", d.glb())
	made, err := m.Levels(t.Context(), nil)
	if err != nil || len(made) == 0 {
		t.Fatal(len(made), err)
	}
	bytes := 0
	for _, level := range made {
		checkSkins(t, m.Rig, level.Parts)
		whole := &model.Model{Parts: level.Parts, Rig: m.Rig}
		levels, errors, bytes = append(levels, whole), append(errors, level.Error), bytes+whole.Bytes()
		places, posed := map[v3]v3{}, pose(t, whole, 0, 1)
		for k, p := range level.Parts {
			for i, rest := range p.Positions {
				if other, known := places[rest]; known && other != posed.Parts[k].Positions[i] && p.Material == level.Parts[0].Material {
					t.Fatalf("a crack opens at %v", rest)
				}
				places[rest] = posed.Parts[k].Positions[i]
			}
		}
	}
	if !slices.IsSorted(errors) || bytes > m.Bytes() {
		t.Fatalf("errors %v, and %d bytes for a model of %d", errors, bytes, m.Bytes())
	}
	return m, levels, errors
}

func TestLevelsBendWithTheModel(t *testing.T) {
	_, levels, errors := skinnedLevels(t, armDocument(41))
	for k, level := range levels {
		checkRest(t, level)
		bent, blended := pose(t, level, 0, 1), false
		for j, part := range level.Parts {
			for i, p := range part.Positions {
				turned := xyz(2-p.Y, p.X-2, p.Z)
				if want := p.Clone().Lerp(&turned, min(max(p.X-1.5, 0), 1)); want.DistanceTo(&bent.Parts[j].Positions[i]) > errors[k] {
					t.Fatalf("level %d with error %v puts %v at %v, not %v", k, errors[k], p, bent.Parts[j].Positions[i], want)
				}
				blended = blended || part.Skin.Weights[i][1] > 0
			}
		}
		if blended && errors[k] > 0.6 {
			t.Errorf("level %d blends bones, though that moves no vertex by its error of %v", k, errors[k])
		}
	}
}

// tubes has a mesh of a tube for each radius.
func tubes(radii ...float64) *document {
	d := newDocument()
	for _, radius := range radii {
		positions, indices := tube(21, radius)
		d.mesh(`"attributes":{"POSITION":%d},"indices":%d`, d.floats("VEC3", positions...), d.indices(indices...))
	}
	return d
}

func TestLevelsThatAClipPullsApartHaveTheErrorOfThat(t *testing.T) {
	for _, start := range []string{"0", "0.9"} { // inside the other, and touching it
		d := tubes(0.5, 0.4).with("nodes", `{"mesh":0}`, `{"children":[2]}`, `{"mesh":1,"translation":[0,`+start+`,0]}`)
		m, levels, errors := skinnedLevels(t, d.clip("", d.ramp(1, "translation", 0, 0, 0, 0, 6, 0)))
		top := pose(t, m, 0, 1).Bounds().Max.Y
		for k, level := range levels {
			apart := pose(t, level, 0, 1)
			torn := top-apart.Bounds().Max.Y > 3 || apart.Area() > 2*level.Area()
			if torn && errors[k] < 0.4 { // the thinner one's radius
				t.Errorf("from %s: level %d loses or smears a tube, at an error of %v", start, k, errors[k])
			}
		}
		if errors[0] > 0.3 && start != "0" {
			t.Errorf("no fine level is left: %v", errors)
		}
	}
}

func TestLevelsKeepWhatAClipReveals(t *testing.T) {
	d := tubes(0.5).with("materials", "{}").mesh(`"attributes":{"POSITION":0},"material":0`).with("nodes", `{"mesh":0}`, `{"mesh":1,"translation":[0,9,0],"scale":[0,0,0]}`)
	_, levels, _ := skinnedLevels(t, d.clip("", d.ramp(1, "scale", 0, 0, 0, 1, 1, 1)))
	for _, level := range levels {
		wantEqual(t, "the top", pose(t, level, 0, 1).Bounds().Max.Y, 10)
	}
}

func TestLevelsKeepTheMorphsThatShow(t *testing.T) {
	d := newDocument()
	positions, indices := tube(21, 0.5)
	each := func(y float32) int { return d.floats("VEC3", slices.Repeat([]float32{0, y, 0}, len(positions)/3)...) }
	d.add("meshes", `{"weights":[0.5,0],"primitives":[{"attributes":{"POSITION":%d},"indices":%d,"targets":[{"POSITION":%d},{"POSITION":%d}]}]}`,
		d.floats("VEC3", positions...), d.indices(indices...), each(40), each(1e-5))
	_, levels, _ := skinnedLevels(t, d.with("nodes", `{"mesh":0}`).clip("", d.ramp(0, "weights", 0, 0, 1, 1)))
	for _, level := range levels {
		checkRest(t, level)
		if lift := pose(t, level, 0, 1).Bounds().Min.Y - level.Bounds().Min.Y; math.Abs(float64(lift)-20) > 1e-3 {
			t.Errorf("it rises by %v", lift)
		}
		wantEqual(t, "morphs", len(level.Parts[0].Skin.Morphs), len(level.Parts[0].Positions))
	}
}
