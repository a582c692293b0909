package scene_test

import (
	"context"
	"image"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/g3n/engine/experimental/collision"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

func keptModel(parts ...model.Part) *scene.Model {
	return must(scene.NewModelWith(context.Background(), &model.Model{Parts: parts}, scene.LoadOptions{KeepOrigin: true}))
}

// torusAt returns a torus of a longest side, centred on a point.
func torusAt(size float32, centre math32.Vector3) model.Part {
	data, _ := model.Shape("torus")
	data.Fit(size)
	for i := range data.Parts[0].Positions {
		data.Parts[0].Positions[i].Add(&centre)
	}
	return data.Parts[0]
}

func TestAModelThatKeepsItsOriginIsMeasuredFromIt(t *testing.T) {
	part := square(4, matte)
	part.Positions[2].Z, part.Positions[3].Y = 0.5, 2
	inFile := slices.Clone(part.Positions)
	m := keptModel(part)
	box := func(x0, y0, z0, x1, y1, z1 float32) math32.Box3 {
		return math32.Box3{Min: math32.Vector3{X: x0, Y: y0, Z: z0}, Max: math32.Vector3{X: x1, Y: y1, Z: z1}}
	}
	want(t, "bounds", m.Bounds(), box(3, -1, 0, 5, 2, 0.5))
	want(t, "extent", m.Extent(), math32.Vector3{X: 2, Y: 3, Z: 0.5})
	want(t, "size", m.FileSize(), 3)
	want(t, "vertices", slices.Equal(m.Vertices(), inFile), true)
	want(t, "sized", m.Sized(6).Bounds(), box(6, -2, 0, 10, 4, 1))
	want(t, "upright", m.ZUp().Bounds(), box(3, 0, -2, 5, 0.5, 1))
	want(t, "an upright vertex", m.ZUp().Sized(6).Vertices()[2], math32.Vector3{X: 10, Y: 1, Z: -2})
	want(t, "centred", modelOf(square(4, matte)).Bounds(), box(-1, -1, 0, 1, 1, 0))
	want(t, "warnings", len(m.Warnings()), 0)
	want(t, "warnings far away", len(keptModel(square(1e6, matte)).Warnings()), 1)
}

func TestAModelFarFromItsOriginLooksLikeACentredOneInItsPlace(t *testing.T) {
	offset := math32.Vector3{X: 60, Y: -20}
	centred, kept := modelOf(torusAt(3, math32.Vector3{})), keptModel(torusAt(3, offset))
	everyKind(t, func(s *studio, k kind) {
		s.withWall()
		var pictures []*image.RGBA
		for _, m := range []*scene.Model{centred, kept} {
			p := s.add(k, m, 2)
			s.shadows.Add(p)
			p.SetDetail(0)
			for _, x := range []float32{-1.5, 3.5} { // the second is half out of view, and both origins far out
				e := placed(x, 0, 2)
				e.Rotation.SetFromAxisAngle(&math32.Vector3{X: 1}, x)
				centre := *new(m.Bounds()).Center(nil)
				e.Position.Sub(centre.ApplyQuaternion(&e.Rotation))
				p.put(e)
			}
			pictures = append(pictures, s.picture())
			p.Close()
		}
		want(s, "it is seen", differing(pictures[0], s.picture()) > 2000, true)
		want(s, "differing pixels", differing(pictures[1], pictures[0]) < 30, true)
	})
}

func TestLevelsGoByTheSizeOnScreenInAnyUnits(t *testing.T) {
	s := newStudio(t)
	drawn := func(m *scene.Model, z float32) int {
		p := s.add(kinds[0], m, 1)
		defer p.Close()
		p.put(placed(0, 0, z))
		s.picture()
		return p.DrawnTriangles()
	}
	for _, size := range []float32{0.003, 1, 700} {
		kept := keptModel(torusAt(size, math32.Vector3{Y: size / 8}))
		near, far := drawn(kept.Sized(1), 8), drawn(kept.Sized(1), -60)
		if centred := drawn(torus(), -60); near < 8*far || far > 2*centred || centred > 2*far {
			t.Errorf("size %v: %d triangles near and %d far, where a centred one has %d", size, near, far, centred)
		}
	}
	// A square of 2 is 40 pixels long at a distance of 10.7, and its near side is taken as 1.4 nearer.
	coarse := square(0, matte)
	coarse.Indices = coarse.Indices[:3]
	own := must(keptModel(square(0, matte)).WithLevels(scene.Level{Model: modelOf(coarse), Pixels: 40}))
	want(t, "triangles of the user's levels", [2]int{drawn(own, -1), drawn(own, -4)}, [2]int{2, 1})
}

func TestALevelOfTheUsersStaysWhereItsFilePutsIt(t *testing.T) {
	s := newStudio(t)
	for _, level := range []*scene.Model{modelOf(square(3, matte)), keptModel(square(3, matte))} {
		p := s.add(kinds[0], must(keptModel(square(-0.5, matte), square(3, matte)).WithLevels(scene.Level{Model: level, Pixels: 1000})), 1)
		p.put(placed(0, 0, 0))
		picture := s.picture()
		lit := func(x float32) bool { return at(picture, x, 0).G > 0 }
		want(t, "lit", [5]bool{lit(-0.5), lit(1.9), lit(2.1), lit(3.9), lit(4.1)}, [5]bool{false, false, true, true, false})
		p.Close()
	}
}

func TestTheRaycasterHitsAModelAwayFromItsOrigin(t *testing.T) {
	s := newStudio(t)
	for _, k := range kinds[3:] {
		p := s.add(k, keptModel(square(30, matte)), 1)
		p.put(placed(-28, 0, 1))
		s.picture()
		for x, n := range map[float32]int{2.5: 1, 0.9: 0, -28: 0} {
			hits := collision.NewRaycaster(&math32.Vector3{X: x, Y: 0.1, Z: 9}, &math32.Vector3{Z: -1}).IntersectObject(s.root, true)
			want(t, k.name+": hits", len(hits), n)
		}
		p.Close()
	}
}

func TestEachChoiceIsAModelOfItsOwnAndTheyLineUpAndShareTextures(t *testing.T) {
	files := texturedFiles(t)
	files["kit.obj"] = &fstest.MapFile{Data: []byte("mtllib a.mtl\nusemtl m\nvt 0.5 0.5\nv 0.1 0 0\nv 1.3 0.7 0\nv 0.1 1 0\nv 77 1 0\n" +
		"o small\nf 1/1 2/1 3/1\no large\nf 3/1 2/1 4/1\n")}
	cache := scene.NewCacheFS(files)
	load := func(opts scene.LoadOptions) *scene.Model { return must(cache.LoadWith(t.Context(), "kit.obj", opts)) }
	small := load(scene.LoadOptions{KeepOrigin: true, Only: []string{"small"}})
	large := load(scene.LoadOptions{KeepOrigin: true, Without: []string{"small"}})
	shared := math32.Vector3{X: 1.3, Y: 0.7}
	want(t, "the shared corner", slices.Contains(small.Vertices(), shared) && slices.Contains(large.Vertices(), shared), true)
	want(t, "nodes", [2]model.Node(large.Nodes()), [2]model.Node{{Name: "small", Parent: -1, Triangles: 1}, {Name: "large", Parent: -1, Triangles: 1, Kept: 1}})
	want(t, "a centred choice", load(scene.LoadOptions{Only: []string{"large"}}).Bounds().Max.X, 0.5)
	load(scene.LoadOptions{Only: []string{"large", "small"}})
	want(t, "triangles", load(scene.LoadOptions{Only: []string{"small", "large", "small"}}).Triangles(), 2)
	stats := cache.Stats()
	want(t, "models, images and hits", [3]int{stats.Models, stats.Images, stats.Hits}, [3]int{4, 1, 1})

	choice := scene.LoadOptions{Without: []string{"small"}}
	_, ofShape := cache.LoadWith(t.Context(), "cube", choice)
	_, ofData := scene.NewModelWith(t.Context(), &model.Model{Parts: []model.Part{square(0, matte)}}, choice)
	want(t, "there are no nodes to choose", ofShape != nil && ofData != nil, true)
}
