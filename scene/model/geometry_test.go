package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// polygonOBJ writes one face, whose two coordinates layout puts in space.
func polygonOBJ(layout string, corners [][2]float64) string {
	var vertices, face strings.Builder
	for i, c := range corners {
		fmt.Fprintf(&vertices, "v "+layout+"\n", c[0], c[1])
		fmt.Fprint(&face, " ", i+1)
	}
	return vertices.String() + "f" + face.String() + "\n"
}

func shoelace(corners [][2]float64) (area float64) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		area += (a[0]*b[1] - a[1]*b[0]) / 2
	}
	return area
}

// star returns a polygon whose corners lie evenly round the origin.
func star(n int, radius func(i int) float64) (corners [][2]float64) {
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		r := radius(i)
		corners = append(corners, [2]float64{r * cos, r * sin})
	}
	return corners
}

func TestConcavePolygonsAreCoveredExactlyFromAnyCornerInAnyPlane(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	polygons := [][][2]float64{
		{{0, 0}, {4, 0}, {1, 1}, {0, 4}},                                                                 // dart
		{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}},                                 // L with corners on its edges
		{{0, 0}, {3, 0}, {3, 0}, {3, 3}, {2, 1}, {0, 3}, {0, 0}},                                         // repeated corners
		{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},                 // a hole and its slit
		{{0, 0}, {5, 0}, {5, 5}, {1, 5}, {1, 2}, {3, 2}, {3, 3}, {2, 3}, {2, 4}, {4, 4}, {4, 1}, {0, 1}}, // spiral
	}
	for n := 5; n < 60; n += 3 {
		polygons = append(polygons, star(n, func(int) float64 { return 0.1 + random.Float64() }))
	}
	for _, corners := range polygons {
		for start := range corners {
			turned := slices.Concat(corners[start:], corners[:start])
			for _, layout := range []string{"%g %g 0", "%[2]g %[1]g 0", "0 %g %g", "%g 7 %g"} {
				wantSize(t, readClean(t, "m.obj", polygonOBJ(layout, turned)), len(corners)-2, shoelace(corners))
			}
		}
	}
}

func TestAPolygonMayHaveAHundredThousandCorners(t *testing.T) {
	gear := star(100_000, func(i int) float64 { return 100 + float64(i/50%2) })
	wantSize(t, readClean(t, "m.obj", polygonOBJ("%g %g 0", gear)), len(gear)-2, shoelace(gear))
}

func TestAPolygonThatCrossesItselfIsCutSomehowOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	scribble := func(n int) string {
		return polygonOBJ("%g %g 0", star(n, func(int) float64 { return random.Float64() - 0.5 }))
	}
	wantEqual(t, "triangles", readClean(t, "m.obj", scribble(200)).Triangles(), 198)
	wantError(t, "too intricate", "m.obj", scribble(100_000))
}

// prism returns an OBJ file of a closed cylinder along Z.
func prism(sides int) string {
	var text, top, bottom string
	for i, c := range star(sides, func(int) float64 { return 1 }) {
		text += fmt.Sprintf("v %g %g 0\nv %[1]g %[2]g 5\n", c[0], c[1])
		next := (i + 1) % sides
		text += fmt.Sprintf("f %d %d %d %d\n", 2*i+1, 2*next+1, 2*next+2, 2*i+2)
		top, bottom = fmt.Sprint(top, " ", 2*i+2), fmt.Sprint(" ", 2*i+1, bottom)
	}
	return text + "f" + top + "\nf" + bottom + "\n"
}

func TestGeneratedNormalsRoundACylinderAndKeepItsRimHard(t *testing.T) {
	p := readClean(t, "m.obj", prism(12)).Parts[0]
	wantEqual(t, "vertices", len(p.Positions), 4*12)
	for i, position := range p.Positions {
		if n := p.Normals[i]; !near3(n, xyz(position.X, position.Y, 0)) && !near3(n, xyz(0, 0, position.Z/2.5-1)) {
			t.Errorf("the normal at %v is %v", position, n)
		}
	}
	wantEqual(t, "vertices of an octagonal prism", len(readClean(t, "m.obj", prism(8)).Parts[0].Positions), 6*8)
}

func TestSmoothingGroupsOutrankTheAngle(t *testing.T) {
	wantEqual(t, "vertices with s off", len(readClean(t, "m.obj", "s off\n"+prism(24)).Parts[0].Positions), 6*24)
	smooth := readClean(t, "m.obj", cubeCorners+"s 1\n"+cubeFaces).Parts[0]
	for i, position := range smooth.Positions {
		if want := position.AddScalar(-0.5).Normalize(); !near3(smooth.Normals[i], *want) {
			t.Errorf("normal %v, want %v", smooth.Normals[i], *want)
		}
	}
	twoGroups := cubeCorners + "s 1\n" + strings.Replace(cubeFaces, "f 1 2 6 5", "s 2\nf 1 2 6 5", 1)
	wantEqual(t, "vertices with two groups", len(readClean(t, "m.obj", twoGroups).Parts[0].Positions), 16)
}

func TestNormalsAreSmoothAcrossRepeatedVerticesAndMaterials(t *testing.T) {
	m := readClean(t, "m.obj", "mtllib m.mtl\nv 0 0 0\nv 0 1 0\nv -5 0 -1\nf 1 2 3\nusemtl a\nv -0 0 0\nv 5 0 -1\nv 0 1 0\nf 4 5 6\n",
		"m.mtl", "newmtl a\nKd 1 0 0")
	wantEqual(t, "parts", len(m.Parts), 2)
	for _, p := range m.Parts {
		if n := p.Normals[vertexAt(t, &p, xyz(0, 0, 0))]; !near3(n, xyz(0, 0, 1)) {
			t.Errorf("the normal on the ridge is %v", n)
		}
	}
}

func TestAFanOfManyFacesIsReadInLinearTime(t *testing.T) {
	const n = 50_000
	var text strings.Builder
	text.WriteString("v 0 0 0\n")
	for i, c := range star(n, func(int) float64 { return 1 }) {
		fmt.Fprintf(&text, "v %g %g %d\ns %d\nf 1 %d %d\n", c[0], c[1], i%2, i+1, i+2, (i+1)%n+2)
	}
	wantEqual(t, "vertices", len(readClean(t, "m.obj", text.String()).Parts[0].Positions), 3*n)
}

func TestOnlyClosedOutwardSolidsAreSingleSided(t *testing.T) {
	const insideOut = "f -7 -6 -5 -8\nf -1 -2 -3 -4\nf -4 -3 -7 -8\nf -2 -1 -5 -6\nf -3 -2 -6 -7\nf -5 -1 -4 -8\n"
	large := strings.NewReplacer("0", "2", "1", "9").Replace(cubeCorners)
	for text, want := range map[string]bool{
		cubeCorners + cubeFaces:      false,
		prism(9):                     false,
		cubeCorners + cubeFaces[10:]: true,
		cubeCorners + insideOut:      true,
		cubeCorners + strings.Replace(cubeFaces, "5 6 7 8", "8 7 6 5", 1): true,
		large + cubeFaces + cubeCorners + insideOut:                       true,
	} {
		wantEqual(t, "DoubleSided of\n"+text, readClean(t, "m.obj", text).Parts[0].Material.DoubleSided, want)
	}
}
