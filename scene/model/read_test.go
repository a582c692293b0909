package model_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/respawn/respawn/scene/model"
)

func textFiles() map[string]string {
	return map[string]string{"m.obj": triangleOBJ, "m.stl": triangleSTL, "m.ply": trianglePLY, "m.gltf": newDocument().triangle().gltf()}
}

func TestTextReadsTheSameHoweverItIsSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
	}
	for way, save := range map[string]func(string) string{
		"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
		"CR":             strings.NewReplacer("\n", "\r").Replace,
		"blanks":         strings.NewReplacer("\n", " \t\n\n  ", " ", "\t ").Replace,
		"BOM":            func(s string) string { return "\ufeff" + s },
		"no last ending": strings.TrimSpace,
		"UTF-16LE":       utf16(unicode.LittleEndian),
		"UTF-16BE":       utf16(unicode.BigEndian),
	} {
		for name, text := range textFiles() {
			t.Run(way+"/"+name, func(t *testing.T) {
				if got, want := readClean(t, name, save(text)), read(t, name, text); !reflect.DeepEqual(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

func TestLinesAreCountedAcrossBuffers(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		for pad := range 3 {
			wantError(t, "line 50002:", "m.obj", "#"+strings.Repeat("x", 70_000+pad)+strings.Repeat(ending+"#", 50_000)+ending+"v x")
		}
	}
}

func TestContentCountsForMoreThanTheExtension(t *testing.T) {
	files := textFiles()
	files["m.glb"], files["b.stl"] = newDocument().triangle().glb(), binarySTL("ply\n", 1, 0)
	for _, text := range files {
		for _, name := range []string{"M.OBJ", "m.stl", "m.txt", "m"} {
			if name != "m.stl" || text != triangleOBJ {
				wantSize(t, readClean(t, name, text), 1, 0.5)
			}
		}
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	for _, c := range [][3]string{
		{"m.fbx", "x", "an FBX file; import it into Blender"},
		{"m.obj", "Kaydara FBX Binary  \x00", "FBX"},
		{"m.xml", "<?xml version=\"1.0\"?>\n<COLLADA>", "COLLADA"},
		{"m.blend", "\x28\xb5\x2f\xfd", "Blender file"},
		{"m.usdz", "PK\x03\x04", "USD"},
		{"m.STEP", "ISO-10303-21;", "STEP"},
		{"m.3mf", "PK\x03\x04", "3D printing"},
		{"m.glb", "PK\x03\x04", "archive"},
		{"m.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"m.stl", "\n<!DOCTYPE html>", "web page"},
		{"m.bin", "DRACO\x02\x02", "draco_decoder"},
		{"m.mtl", "newmtl a", "name the OBJ file"},
		{"m.obj", "\x64\x86\x03\x00\x01", "not text"},
		{"m.json", `{"a":1}`, "not glTF"},
		{"m.dat", "hello", "glTF, GLB, OBJ, STL or PLY"},
		{"m.glb", "hello", "does not begin as"},
		{"m.obj", "", "empty"},
		{"m.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "only points or lines"},
		{"m.obj", "v 0 0 0\nsurf 0 1 0 1 1\n", "free-form"},
		{"m.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2\n", "without area"},
		{"m.ply", "ply\nformat ascii 1.0\n" + plyVertices + "end_header\n", "point cloud"},
		{"m.ply", "ply\nformat ascii 1.0\n" + plyVertices + "property float f_dc_0\nend_header\n", "Gaussian splats"},
		{"m.stl", "solid a\nendsolid a\n", "no facets"},
		{"m.gltf", newDocument().mesh(`"attributes":{"POSITION":0},"mode":1`).gltf(), "only points or lines"},
		{"m.gltf", newDocument().with("nodes", `{"camera":0}`).gltf(), "no mesh"},
	} {
		t.Run(c[2], func(t *testing.T) { wantError(t, c[2], c[0], c[1]) })
	}
}

func TestABinaryFileCutAnywhereIsAnError(t *testing.T) {
	for name, file := range map[string]string{
		"m.glb": newDocument().triangle().glb(), "m.stl": binarySTL("solid a", 2, 0, 0), "m.ply": binaryPLY(binary.BigEndian),
	} {
		for n := range len(file) {
			wantError(t, "", name, file[:n])
		}
	}
}

func TestAMissingFileWrapsErrNotExist(t *testing.T) {
	path := filepath.Join(t.TempDir(), "no", "such.glb")
	_, err := model.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("error %v", err)
	}
	checkMessage(t, err, path)
}

// unopenable fails a test if anything but an ordinary file or a folder is opened.
type unopenable struct {
	fstest.MapFS
	t *testing.T
}

func (u unopenable) Open(name string) (fs.File, error) {
	if f := u.MapFS[name]; f != nil && !f.Mode.IsRegular() {
		u.t.Errorf("%s was opened", name)
	}
	return u.MapFS.Open(name)
}

func TestOnlyOrdinaryFilesAreOpened(t *testing.T) {
	fsys := unopenable{folder("m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd pipe", "d/x", ""), t}
	fsys.MapFS["pipe"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	m, err := model.Read(fsys, "./m.obj")
	if err != nil {
		t.Fatal(err)
	}
	wantWarning(t, m, "not an ordinary file")
	for name, want := range map[string]string{"pipe": "not an ordinary file", "d": "folder"} {
		if _, err := model.Read(fsys, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", name, err, want)
		}
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "m.glb"), []byte("glTF"))
	if err := os.Truncate(path, 1<<30+1); err != nil {
		t.Fatal(err)
	}
	var err error
	if n := allocated(func() { _, err = model.ReadFile(path) }); n > 1<<20 || err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("error %v after allocating %d bytes", err, n)
	}
}

func TestLimitsThatShowOnlyWhileReading(t *testing.T) {
	wantError(t, "line 28: over the limit of 20000000 triangles", "m.obj", triangleOBJ+strings.Repeat("f"+strings.Repeat(" 1 2 3", 280_000)+"\n", 25))
	wantError(t, "line 5: over the limit of 67108864 bytes", "m.obj", triangleOBJ+strings.Repeat("#", 64<<20))
	wantError(t, "over the limit of 10000000 JSON values", "m.gltf", `{"nodes":[`+strings.Repeat("0,", 10_000_000)+"0]}")
}

func TestReferencesAreFoundAsAuthorsWriteThem(t *testing.T) {
	for reference, stored := range map[string]string{
		`maps\my wood.png`:             "kit/obj/maps/my wood.png",
		`MAPS/Wood.PNG`:                "kit/obj/Maps/wood.png",
		`..\\Shared\\wood.png`:         "kit/shared/wood.png",
		`C:\Users\me\art\wood.png`:     "kit/obj/wood.png",
		`/home/me/art/maps/wood.png`:   "kit/obj/maps/wood.png",
		`"wood.png"`:                   "kit/obj/Textures/wood.png",
		`./wood.png`:                   "kit/textures/wood.png",
		"caf\u00e9.png":                "kit/obj/cafe\u0301.png",
		`-bm 1 -s 1 1 2 #1.png # oak`:  "kit/obj/#1.png",
		`../../../../outside/wood.png`: "kit/obj/wood.png",
	} {
		t.Run(reference, func(t *testing.T) {
			m := readClean(t, "kit/obj/m.obj", texturedOBJ, "kit/obj/M.MTL", "newmtl a\nmap_Kd "+reference, stored, redOverBlue())
			wantEqual(t, "images", len(m.Images()), 1)
		})
	}
}

func TestReadFileFollowsReferencesAcrossTheDisk(t *testing.T) {
	root := t.TempDir()
	put := func(name, text string) string { return writeFile(t, filepath.Join(root, name), []byte(text)) }
	far := put("far/away/glow.png", pngOf(column(opaque(1, 2, 3))))
	put("kit/Art/t.png", redOverBlue())
	put("kit/obj/m.mtl", "newmtl a\nmap_Kd ../Art/t.png\nmap_Ke "+far)
	obj := put("kit/obj/m.obj", texturedOBJ)
	t.Chdir(filepath.Dir(obj))
	paths := []string{obj, "m.obj", "../obj/m.obj"}
	if os.Symlink(obj, filepath.Join(root, "link.obj")) == nil && os.Symlink(filepath.Dir(obj), filepath.Join(root, "dir")) == nil {
		paths = append(paths, filepath.Join(root, "link.obj"), filepath.Join(root, "dir", "m.obj"))
	}
	var wg sync.WaitGroup
	for _, path := range paths {
		wg.Go(func() {
			if m, err := model.ReadFile(path); err != nil || len(m.Images()) != 2 {
				t.Errorf("%s: model %+v, error %v", path, m, err)
			}
		})
	}
	wg.Wait()
}

func TestFilesListsWhatWasOpenedOnTheDisk(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	put := func(name, text string) string { return writeFile(t, filepath.Join(root, name), []byte(text)) }
	put("unused.png", redOverBlue())
	d := newDocument().triangle()
	for _, want := range [][]string{
		{put("m.obj", texturedOBJ), put("M.MTL", "newmtl a\nmap_Kd t.png\nmap_Ke ./t.png\nmap_d bad.png"), put("bad.png", "x"), put("textures/t.png", redOverBlue())},
		{put("m.gltf", d.json(`,"uri":"a.bin"`)), put("a.bin", d.buffer)},
	} {
		if m, err := model.ReadFile(want[0]); err != nil || !reflect.DeepEqual(m.Files, want) {
			t.Errorf("model %+v, error %v, want the files %q", m, err, want)
		}
	}
	wantEqual(t, "files of an fs.FS", len(read(t, "m.obj", triangleOBJ).Files), 0)
}

func TestMessagesStayFewAndOnOneLine(t *testing.T) {
	wantError(t, "a b", "m.gltf", newDocument().with("extensionsRequired", `"a\nb\u001b[2J"`).gltf())
	obj := triangleOBJ
	for i := range 100 {
		obj += fmt.Sprintf("mtllib %d.mtl\n", i)
	}
	wantEqual(t, "warnings", len(read(t, "m.obj", obj).Warnings), 21)
}
