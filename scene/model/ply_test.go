package model_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

func textPLY(header, body string) string {
	return "ply\nformat ascii 1.0\n" + header + "end_header\n" + body
}

func TestPLYBinaryInBothByteOrders(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		m := readClean(t, "m.ply", binaryPLY(order)+"\n")
		wantBounds(t, m, xyz(0, 0, -2), xyz(1, 1, -2))
		wantEqual(t, "colours", fmt.Sprint(m.Parts[0].Colors), "[[255 0 0 255] [0 128 0 255] [0 0 1 255]]")
	}
}

func TestPLYSpellingsOfASquareAgree(t *testing.T) {
	vertices, corners := strings.Replace(plyVertices, "3", "4", 1), "0 0 0\n1 0 0\n0 1 0\n1 1 0\n"
	for name, file := range map[string]string{
		"quad":        textPLY(vertices+plyFaces, corners+"4 0 1 3 2\n"),
		"faces first": textPLY(plyFaces+vertices, "4 0 1 3 2\n"+corners),
		"one strip":   textPLY(vertices+"element tristrips 1\nproperty list int int vertex_indices\n", corners+"4 0 1 2 3\n"),
		"two strips":  textPLY(vertices+"element tristrips 1\nproperty list int int vertex_indices\n", corners+"8 0 1 2 -1 2 1 3 -1\n"),
		"other elements": textPLY("obj_info x\nelement nothing 999999999999\n"+vertices+"element edge 1\nproperty list uchar int vertex_index\n"+
			plyFaces+"property list uint8 float32 other\nproperty char kind\n", corners+"2 0 9\n4 0 1 3 2 2 0.5 0.5 7\n"),
	} {
		t.Run(name, func(t *testing.T) {
			unread := map[string]string{"other elements": "the PLY element nothing, points and lines, the face property other, the face property kind"}
			m := readIgnoring(t, unread[name], "m.ply", file)
			wantSize(t, m, 2, 1)
			wantFacing(t, m, xyz(0, 0, 1))
		})
	}
}

func TestPLYNormalsAreKept(t *testing.T) {
	m := readClean(t, "m.ply", textPLY(plyVertices+"property float nx\nproperty float ny\nproperty float nz\n"+plyFaces,
		"0 0 0 3 0 4\n1 0 0 0 0 0\n0 1 0 0 0 1\n3 0 1 2\n"))
	wantEqual(t, "normals", [3]v3(m.Parts[0].Normals), [3]v3{xyz(0.6, 0, 0.8), xyz(0, 0, 1), xyz(0, 0, 1)})
}

func TestPLYColoursOfEveryScale(t *testing.T) {
	channels := func(kind string) string {
		return fmt.Sprintf("property %s red\nproperty %[1]s green\nproperty %[1]s blue\n", kind)
	}
	for _, c := range [][2]string{{"uchar", "255 51 0"}, {"ushort", "65535 13107 0"}, {"float", "1 0.2 0"}, {"float", "255 51 0"}} {
		for _, file := range []string{
			textPLY(plyVertices+channels(c[0])+plyFaces, fmt.Sprintf("0 0 0 %s\n1 0 0 %[1]s\n0 1 0 %[1]s\n3 0 1 2\n", c[1])),
			textPLY(plyVertices+plyFaces+channels(c[0]), "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 "+c[1]),
		} {
			wantEqual(t, file, readClean(t, "m.ply", file).Parts[0].Colors[2], [4]uint8{255, 51, 0, 255})
		}
	}
}

func TestPLYTextureCoordinatesOnVerticesOrFaces(t *testing.T) {
	for _, file := range []string{
		textPLY("comment TextureFile My Scan.png\n"+plyVertices+"property float s\nproperty float t\n"+plyFaces,
			"0 0 0 0 0\n1 0 0 1 0.25\n0 1 0 0 1\n3 0 1 2\n"),
		textPLY("comment TextureFile other.png\ncomment TextureFile My Scan.png\n"+plyVertices+plyFaces+
			"property list uchar float texcoord\nproperty int texnumber\n", "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0.25 0 1 1\n"),
	} {
		m := readClean(t, "m.ply", file, "My Scan.png", redOverBlue(), "other.png", pngOf(column(opaque(0, 0, 0))))
		wantUV(t, &m.Parts[0], xyz(1, 0, 0), uv(1, 0.75))
		wantEqual(t, "first pixel", m.Images()[0].NRGBAAt(0, 0), opaque(255, 0, 0))
	}
}

func TestPLYFaultsNameTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"3 0 1 2", "3 0 1 3", "line 13: face 1 of 1: it uses vertex 3"},
		{"3 0 1 2", "3 0 1 -1", "it uses vertex -1"},
		{"3 0 1 2", "-3 0 1 2", "not the length of a list"},
		{"3 0 1 2", "9999999 0 1 2", "a number is missing"},
		{"3 0 1 2", "3 0 1 2\n3 0 1 2", "line 14: there is more data"},
		{"1 0 0", "nan 0 0", "line 11: vertex 2 of 3: the position (NaN"},
		{"vertex 3", "vertex 50000000", "vertex 5 of 50000000: the file ends too soon"},
		{"vertex 3", "vertex 5000000000", "line 3: over the limit"},
		{"face 1", "face 20000001", "over the limit of 20000000 triangles"},
		{"vertex 3", "vertex -3", "not a count"},
		{"float y", "real y", `line 5: "real" is not a PLY type`},
		{"float y", "float w", "no x, y and z"},
		{"vertex_indices", "other", "no list of vertex_indices"},
		{"ascii", "binary", "no known format"},
		{"end_header", "", "no end_header"},
	} {
		t.Run(c[2], func(t *testing.T) {
			if n := allocated(func() { wantError(t, c[2], "m.ply", strings.Replace(trianglePLY, c[0], c[1], 1)) }); n > 1<<20 {
				t.Errorf("allocated %d bytes", n)
			}
		})
	}
}
