package model_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestSTLSpellingsOfTwoTrianglesAgree(t *testing.T) {
	second := strings.NewReplacer("vertex 0 0 0", "vertex 1 0 0", "vertex 1 0 0", "vertex 2 0 0", "0 1 0", "1 1 0", "solid a", "solid vertex 1").Replace(triangleSTL)
	for name, file := range map[string]string{
		"two solids":          triangleSTL + second,
		"upper case":          strings.ToUpper(triangleSTL + second),
		"one line":            strings.ReplaceAll(triangleSTL+second, "\n", " "),
		"binary":              binarySTL("", 2, 0, 0),
		"binary named solid":  binarySTL("solid a\nfacet", 2, 0x2020, 0x2020),
		"binary, no count":    binarySTL("solid", 0, 0, 0),
		"one colour all over": binarySTL("COLOR=", 2, 0, 0),
	} {
		t.Run(name, func(t *testing.T) {
			m := readIgnoring(t, map[string]string{"one colour all over": "the colour of a whole solid"}[name], "m.stl", file)
			wantSize(t, m, 2, 1)
			wantFacing(t, m, xyz(0, 0, 1))
			wantEqual(t, "bytes", m.Bytes(), 5*24+2*12)
		})
	}
}

func TestSTLFaceColoursInBothDialects(t *testing.T) {
	for file, want := range map[string]string{
		binarySTL("", 2, 0x801f, 0):       "[0 0 255 255] [255 255 255 255]",
		binarySTL("COLOR=", 2, 31, 1<<15): "[255 0 0 255] [255 255 255 255]",
	} {
		p := readClean(t, "m.stl", file).Parts[0]
		wantEqual(t, "colours where the faces meet", fmt.Sprint(p.Colors[p.Indices[1]], p.Colors[p.Indices[3]]), want)
	}
}

func TestSTLFaultsNameTheirPlace(t *testing.T) {
	nan := little(float32(math.NaN()))
	for want, file := range map[string]string{
		"it counts 4000000000 triangles, but the file holds 1": binarySTL("solid", 4_000_000_000, 0),
		"it counts 1 triangles, but the file holds 2":          binarySTL("", 1, 0, 0),
		"triangle 2: the position (NaN":                        strings.Replace(binarySTL("", 2, 0, 0), little(float32(2)), nan, 1),
		"line 6: a facet has 2 vertices":                       strings.Replace(triangleSTL, "vertex 1 0 0\n", "", 1),
		`line 5: "one" is not a number`:                        strings.Replace(triangleSTL, "vertex 1", "vertex one", 1),
		"line 14: the file ends too soon":                      triangleSTL + strings.Split(triangleSTL, "vertex 0 1")[0],
	} {
		t.Run(want, func(t *testing.T) { wantError(t, want, "m.stl", file) })
	}
	wantWarning(t, read(t, "m.stl", strings.TrimSuffix(triangleSTL, "endsolid a\n")), "without endsolid")
	wantWarning(t, read(t, "m.stl", binarySTL("solid", 1, 0)+strings.Repeat("x", 51)), "goes on after")
}
