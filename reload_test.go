package main_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A sketch is a scene of one large square that faces the camera, in a folder that a test edits.
type sketch struct {
	*window
	folder string
}

const (
	sketchScene = `format = 1
look = "plain"
[camera]
position = [0, 0, 3]
target = [0, 0, 0]
[[pool]]
name = "square"
size = 1
when_empty = "refuse"
still = true
model = %q
colors = ["#00ff00"]
[[spawner]]
pool = "square"
rate = 60
place = [0, 0, 0]
`
	square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.5\nusemtl paint\nf 1/1 2/1 3/1 4/1\n"
)

func openSketch(t *testing.T, flags string) sketch {
	s := sketch{window: &window{T: t}, folder: t.TempDir()}
	s.write("s.toml", fmt.Sprintf(sketchScene, "square.obj"))
	s.write("square.obj", "mtllib square.mtl\n"+square)
	s.write("square.mtl", "newmtl paint\nKd 1 0 0\n")
	s.window = open(t, "-overlay=false -warmup 5 -scene "+filepath.Join(s.folder, "s.toml")+" "+flags)
	return s
}

func (s sketch) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sketch) write(name, text string) {
	path := filepath.Join(s.folder, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o777))
	writeFile(s.T, path, text)
}

func (s sketch) paint(name string, c color.RGBA) {
	picture, file := image.NewRGBA(image.Rect(0, 0, 1, 1)), new(bytes.Buffer)
	picture.Set(0, 0, c)
	s.check(png.Encode(file, picture))
	s.write(name, file.String())
}

// shows waits until the middle of the picture has those of red, green and blue that are named.
func (s sketch) shows(channels string) {
	s.Helper()
	s.until("the square is "+channels, func() bool {
		r, g, b, _ := s.screenshot().At(320, 180).RGBA()
		return (r > 0x4000) == strings.Contains(channels, "r") && (g > 0x4000) == strings.Contains(channels, "g") && (b > 0x4000) == strings.Contains(channels, "b")
	})
}

func (s sketch) says(text string) {
	s.Helper()
	s.until("it says "+text, func() bool { return strings.Contains(s.stderr.String(), text) })
}

func TestEveryFileOfASceneIsReloadedHoweverItIsSaved(t *testing.T) {
	s := openSketch(t, "")
	s.shows("r")

	s.write("new.tmp", "newmtl paint\nKd 0 0 1\n") // by renaming
	s.check(os.Rename(filepath.Join(s.folder, "new.tmp"), filepath.Join(s.folder, "square.mtl")))
	s.shows("b")

	s.write("square.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd maps/wall/paint.png\n") // a texture whose folders come later
	s.says("paint.png")
	s.paint("maps/wall/Paint.PNG", color.RGBA{255, 0, 255, 255})
	s.shows("rb")
	s.paint("maps/wall/Paint.PNG", color.RGBA{255, 255, 0, 255})
	s.shows("rg")

	s.check(os.RemoveAll(s.folder)) // by deleting first
	s.says("no such file")
	s.shows("rg")
	s.write("square.obj", square)
	file, err := os.Create(filepath.Join(s.folder, "s.toml")) // in several writes
	s.check(err)
	for line := range strings.Lines(fmt.Sprintf(sketchScene, "square.obj")) {
		_, err := file.WriteString(line)
		s.check(err)
		time.Sleep(20 * time.Millisecond)
	}
	s.check(file.Close())
	s.shows("g")
}

func TestABrokenSaveLeavesTheSceneRunningAndAGoodOneRecovers(t *testing.T) {
	s := openSketch(t, "")
	s.write("s.toml", "format = 1\nlok = \"plain\"\n")
	s.says(`s.toml:2: unknown key "lok"`)
	s.shows("r")

	s.write("s.toml", fmt.Sprintf(sketchScene, "later/square.gltf"))
	s.says("square.gltf: file does not exist")
	s.write("later/square.gltf", `{"asset": {"version": "2.0"}, "buffers": [{"uri": "corner%20points.bin", "byteLength": 36}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
		"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1], "metallicFactor": 0}}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}`)
	s.says("points.bin")
	s.shows("r")
	const zero, one, minusOne = "\x00\x00\x00\x00", "\x00\x00\x80\x3f", "\x00\x00\x80\xbf"
	s.write("later/corner points.bin", minusOne+minusOne+zero+one+minusOne+zero+zero+one+zero)
	s.shows("b")
}

func TestAReloadKeepsTheCameraTheModeAndThePause(t *testing.T) {
	s := openSketch(t, "")
	s.press("m")
	s.titled(filepath.Join(s.folder, "s.toml") + ", unpooled")
	s.xdotool("mousemove", "--window", s.id, "320", "180", "click", "--repeat", "3", "5")
	s.press("space")
	before := s.screenshot()
	s.write("square.mtl", "newmtl paint\nKd 0 0 1\n")
	s.shows("b")
	s.write("square.mtl", "newmtl paint\nKd 1 0 0\n")
	s.shows("r")
	if differ(before, s.screenshot(), before.Bounds()) {
		t.Error("the picture has changed")
	}
	s.press("Escape")
	if got := s.summary(); got.Mode != "unpooled" || got.Frames != 0 {
		t.Errorf("%s, with %d frames since the reload", got.Mode, got.Frames)
	}
}

func TestAMeasuredRunReloadsNothing(t *testing.T) {
	s := openSketch(t, "-frames 10000000")
	time.Sleep(300 * time.Millisecond)
	s.write("s.toml", "broken")
	time.Sleep(time.Second)
	s.check(s.cmd.Process.Kill())
	if _ = s.cmd.Wait(); s.stderr.Len() > 0 {
		t.Error(&s.stderr)
	}
}
