package model_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

func plain() model.Material { return model.Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 1}} }

func TestShapesAreWhiteCentredSolidsOfSideOne(t *testing.T) {
	volumes := map[string]float64{"cube": 1, "sphere": math.Pi / 6, "cylinder": math.Pi / 4, "torus": 2 * math.Pi * math.Pi * 0.35 * 0.15 * 0.15}
	for _, name := range model.Shapes() {
		t.Run(name, func(t *testing.T) {
			m, ok := model.Shape(strings.ToUpper(name))
			if !ok {
				t.Fatal("not found")
			}
			checkSound(t, m)
			half := xyz(0.5, 0.5, 0.5)
			if name == "torus" {
				half.Y = 0.15
			}
			wantBounds(t, m, xyz(-half.X, -half.Y, -half.Z), half)
			p, volume := &m.Parts[0], 0.0
			wantEqual(t, "material", p.Material, plain())
			for corners := range slices.Chunk(p.Indices, 3) {
				if facing := front(p, corners); facing.Dot(&p.Normals[corners[0]]) < 0.9 {
					t.Fatalf("triangle %v faces %v, its normal %v", corners, facing, p.Normals[corners[0]])
				}
				a := p.Positions[corners[0]]
				volume += float64(a.Cross(&p.Positions[corners[1]]).Dot(&p.Positions[corners[2]])) / 6
			}
			if ratio := volume / volumes[name]; ratio < 0.93 || ratio > 1.0001 || m.Triangles() > 500 {
				t.Errorf("%d triangles enclose %.3f of the true volume", m.Triangles(), ratio)
			}
		})
	}
	if m, ok := model.Shape("teapot"); ok || m != nil {
		t.Error("an unknown shape was found")
	}
}

func TestCubeHasFourVerticesAFace(t *testing.T) {
	m, _ := model.Shape("cube")
	wantSize(t, m, 12, 6)
	wantEqual(t, "bytes", m.Bytes(), 24*24+36*4)
}

func TestBoundsLeaveOutUnusedVertices(t *testing.T) {
	m, _ := model.Shape("cube")
	m.Parts[0].Positions = append(m.Parts[0].Positions, xyz(9, 9, 9))
	wantBounds(t, m, xyz(-0.5, -0.5, -0.5), xyz(0.5, 0.5, 0.5))
}

func TestFitCentresAndScalesTheLongestSide(t *testing.T) {
	m := readClean(t, "m.obj", "v 10 0 5\nv 11 0 5\nv 10 2 5\nf 1 2 3\n")
	m.Fit(4)
	wantBounds(t, m, xyz(-1, -2, 0), xyz(1, 2, 0))
	wantFacing(t, m, xyz(0, 0, 1))
}

func TestSurveyCoordinatesKeepTheirDetail(t *testing.T) {
	corners := []any{"500000.01 5400000.01 300", "500000.03 5400000.01 300", "500000.01 5400000.02 300"}
	for name, text := range map[string]string{
		"m.obj":        fmt.Sprintf("v %s\nv %s\nv %s\nf 1 2 3\n", corners...),
		"sentinel.obj": fmt.Sprintf("v 1e20 0 0\nv %s\nv %s\nv %s\nf 2 3 4\n", corners...),
		"m.stl":        fmt.Sprintf("solid\nvertex %s\nvertex %s\nvertex %s\nendloop\nendsolid\n", corners...),
		"m.ply":        fmt.Sprintf("ply\nformat ascii 1.0\n"+plyVertices+plyFaces+"end_header\n%s\n%s\n%s\n3 0 1 2\n", corners...),
		"m.gltf":       newDocument().triangle().with("nodes", `{"mesh":0,"translation":[500000.01,5400000.01,300],"scale":[0.02,0.01,1]}`).gltf(),
	} {
		t.Run(name, func(t *testing.T) {
			m := readClean(t, name, text)
			wantEqual(t, "position", m.Parts[0].Positions[0], xyz(500000, 5400000, 300))
			wantBounds(t, m, xyz(500000, 5400000, 300), xyz(500000, 5400000, 300))
			m.Fit(2)
			wantBounds(t, m, xyz(-1, -0.5, 0), xyz(1, 0.5, 0))
		})
	}
}

func ExampleRead() {
	fsys := fstest.MapFS{"roof.obj": {Data: []byte("v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nf 1 2 3 4\n")}}
	m, err := model.Read(fsys, "roof.obj")
	if err != nil {
		fmt.Println(err)
		return
	}
	m.Fit(1)
	fmt.Println(m.Triangles(), m.Area(), m.Bounds().Max)
	// Output: 2 0.5 {0.5 0.25 0}
}
