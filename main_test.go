package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/testgl"
)

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "respawn")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(folder, "respawn.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	stop, err := testgl.Display()
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	defer stop()
	m.Run()
}

// respawn runs the real program in an empty folder.
func respawn(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func measured(t *testing.T, flags string, more ...string) (result measure.Result) {
	t.Helper()
	stdout, stderr, status := respawn(t, append(strings.Fields("-json "+flags), more...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || status != 0 || stderr != "" {
		t.Fatalf("%s: status %d, %v\n%s%s", flags, status, err, stdout, stderr)
	}
	return result
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(readFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestEveryModeReachesTheSameStateAndOnlyUnpooledAllocates(t *testing.T) {
	for _, scene := range []string{"cubes", "runner", "bullets", "fountain -n 1000", "heap -n 120", "herd -n 300"} {
		t.Run(scene, func(t *testing.T) {
			flags := "-headless -frames 3600 -scene " + scene + " -mode "
			unpooled := measured(t, flags+"unpooled")
			if unpooled.Created == 0 || unpooled.AllocsPerFrame == 0 || unpooled.Live == 0 {
				t.Errorf("unpooled: %+v", unpooled)
			}
			for _, mode := range []string{"pooled", "ecs -threads 5"} {
				got := measured(t, flags+mode)
				if got.StateHash != unpooled.StateHash || got.Spawned != unpooled.Spawned || got.Created != 0 || got.AllocsPerFrame != 0 {
					t.Errorf("%s: %+v\nunpooled: %+v", mode, got, unpooled)
				}
			}
		})
	}
}

func TestDrawingChangesNothingButThePicture(t *testing.T) {
	const flags = "-frames 20 -window 320x180 "
	want := measured(t, flags+"-headless -threads 1")
	for more, calls := range map[string]int{"": 3, "-mode ecs": 3, "-mode unpooled -instancing=false": 100, "-mode ecs -instancing=false": 100} {
		got := measured(t, flags+more)
		if got.StateHash != want.StateHash || got.DrawCalls < calls || got.DrawCalls > 2*calls {
			t.Errorf("%q: hash %s and %d draw calls, want %s and about %d", more, got.StateHash, got.DrawCalls, want.StateHash, calls)
		}
	}
	if other := measured(t, flags+"-headless -seed 2"); other.StateHash == want.StateHash {
		t.Error("another seed gave the same state")
	}
}

func TestASteadyFrameWithTheOverlayAllocatesNothing(t *testing.T) {
	for _, scene := range []string{"cubes", "runner", "bullets", "fountain -n 2000 -mode ecs", "herd"} {
		got := measured(t, "-overlay -frames 150 -window 320x180 -scene "+scene)
		if got.AllocsPerFrame != 0 || got.Created != 0 || got.Spawned == 0 {
			t.Errorf("%s: %+v", scene, got)
		}
	}
}

func TestTheDefaultWarmUpOfAUsersSceneReachesASteadyState(t *testing.T) {
	for _, keys := range []string{"", "collide = false", "lifetime = '200ms'", "when_empty = 'grow'\nlifetime = '4s'\ncollide = false"} {
		file := writeFile(t, filepath.Join(t.TempDir(), "s.toml"),
			"format = 1\n[[spawner]]\npool = 'a'\nrate = 20\nextent = [9, 0, 9]\n[[pool]]\nname = 'a'\nsize = 50\n"+keys)
		if got := measured(t, "-headless -scene", file); got.AllocsPerFrame != 0 || got.Created != 0 || got.Spawned != 200 {
			t.Errorf("%q: %+v", keys, got)
		}
	}
}

func TestTheFountainIsTheStatedWorkload(t *testing.T) {
	const flags = "-scene fountain -n 6000 -frames 30"
	if got := measured(t, flags, "-headless"); got.Warmup != 150 || got.Live != 6000 || got.Spawned != 30*40 || got.Recycled != got.Spawned {
		t.Errorf("%+v", got)
	}
	var height, reach float64
	for _, cube := range dumpOf(t, flags) {
		height, reach = height+cube.y/6000, max(reach, cube.x, cube.z)
	}
	// Cubes start within 0.5·√6000 = 38.7 m and drift up to 7.5 m.
	if height < 4.7 || height > 4.9 || reach < 41 || reach > 46.3 {
		t.Errorf("mean height %v and reach %v, want 4.8 and about 45", height, reach)
	}
}

func TestFlagsOverrideTheScene(t *testing.T) {
	for flags, want := range map[string][4]int{ // live, spawned, refused, created
		"-n 100150 -rate 60 -lifetime 2.5s":          {150, 60, 0, 0},
		"-n 10 -rate 60 -when-empty refuse":          {10, 0, 60, 0},
		"-n 10 -rate 60 -when-empty GROW -warmup 10": {70, 60, 0, 60},
		"-n 10 -rate 6000":                           {10, 6000, 0, 0},
		"-n 150 -lifetime 2.5s -when-empty refuse":   {150, 60, 0, 0},
		"-rate 0": {0, 0, 0, 0},
	} {
		r := measured(t, "-scene fountain -headless -frames 60 "+flags)
		if got := [4]int{r.Live, r.Spawned, r.Refused, r.Created}; got != want {
			t.Errorf("%s: got %v, want %v", flags, got, want)
		}
	}
}

func TestEverySizeOfModelSpawnsAndStaysAboveTheGround(t *testing.T) {
	for _, model := range []string{"cube", "sphere", "builtin:coin"} {
		for _, size := range []string{"0.001", "0.005", "1001", "10000"} {
			dump := filepath.Join(t.TempDir(), "poses")
			got := measured(t, "-headless -frames 60 -n 30 -model "+model+" -model-size "+size, "-dump", dump)
			if got.Live != 30 || got.Spawned != 10 {
				t.Errorf("%s of %s m: %+v", model, size, got)
			}
			for line := range strings.Lines(string(readFile(t, dump))) {
				var x, y float64
				if _, err := fmt.Sscan(line, &x, &y); err != nil || !(y >= -1e-6 && y < 1e6) {
					t.Errorf("%s of %s m: %s", model, size, line)
				}
			}
		}
	}
}

const tetrahedron = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

func TestAPrintedSceneRunsAsAFileWithItsModelBesideIt(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"cubes", "runner", "bullets"} {
		source, _, _ := respawn(t, "-print-scene", name)
		file := writeFile(t, filepath.Join(folder, "my scène.toml"), source)
		if got, want := measured(t, "-headless -frames 5 -scene", file), measured(t, "-headless -frames 5 -scene", name); got.StateHash != want.StateHash {
			t.Errorf("%s differs as a file", name)
		}
	}
	source, _, _ := respawn(t, "-print-scene", "cubes")
	file := writeFile(t, filepath.Join(folder, "own.toml"), strings.Replace(source, `model = "cube"`, `model = "rock.obj"`, 1))
	rock := writeFile(t, filepath.Join(folder, "rock.obj"), tetrahedron)
	if got, want := measured(t, "-headless -frames 5 -scene", file), measured(t, "-headless -frames 5 -model", rock); got.StateHash != want.StateHash || got.Model != "rock.obj" {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestInspectReportsTheFilesOwnUnits(t *testing.T) {
	t.Setenv("DISPLAY", "")
	stdout, stderr, _ := respawn(t, "-json", "-inspect", writeFile(t, filepath.Join(t.TempDir(), "rock.obj"), tetrahedron))
	if !strings.HasPrefix(stdout, `{"triangles":4,"area":9.464`) || !strings.Contains(stdout, `"min":[0,0,0],"max":[2,2,2],"materials":1,"textures":0`) {
		t.Error(stdout, stderr)
	}
}

func TestOutputsAreWritten(t *testing.T) {
	in := func(folder string) func(string) string {
		return func(name string) string { return filepath.Join(folder, name) }
	}(t.TempDir())
	measured(t, "-frames 6 -window 200x120", "-screenshot", in("a.png"), "-animation", in("a.gif"), "-csv", in("a.csv"), "-cpuprofile", in("cpu"), "-memprofile", in("mem"))
	if size := readPNG(t, in("a.png")).Bounds().Size(); size != image.Pt(200, 120) {
		t.Errorf("the screenshot is %v", size)
	}
	if film, err := gif.DecodeAll(bytes.NewReader(readFile(t, in("a.gif")))); err != nil || len(film.Image) != 2 {
		t.Errorf("animation: %v", err)
	}
	if rows := bytes.Count(readFile(t, in("a.csv")), []byte("\n")); rows != 7 {
		t.Errorf("the CSV has %d rows", rows)
	}
	for _, profile := range []string{"cpu", "mem"} {
		if !bytes.HasPrefix(readFile(t, in(profile)), []byte{0x1f, 0x8b}) {
			t.Errorf("%s is no profile", profile)
		}
	}
	if left, _ := os.ReadDir(in("")); len(left) != 5 {
		t.Errorf("files: %v", left)
	}
}

func TestAnAnimationIsLeftOutOfTheFigures(t *testing.T) {
	// It would allocate two pictures in every third frame.
	if got := measured(t, "-frames 6 -window 200x120 -animation a.gif"); got.BytesPerFrame > 1000 {
		t.Errorf("%+v", got)
	}
}

func TestWithoutTheOverlayAScreenshotShowsTheSceneAlone(t *testing.T) {
	for _, scene := range []string{"bullets", "runner"} {
		// The camera looks at the sky.
		source, _, _ := respawn(t, "-print-scene", scene)
		folder := t.TempDir()
		source = regexp.MustCompile(`(?m)^target = .*`).ReplaceAllString(source, "target = [0, 900, 100]")
		file, shot := writeFile(t, filepath.Join(folder, "s.toml"), source), filepath.Join(folder, "s.png")
		for _, overlay := range []string{"true", "false"} {
			measured(t, "-frames 60 -window 320x180 -overlay="+overlay, "-scene", file, "-screenshot", shot)
			picture := readPNG(t, shot)
			if got := differ(picture, image.NewUniform(picture.At(0, 0)), picture.Bounds()); got != (overlay == "true") {
				t.Errorf("%s with -overlay=%s: something is drawn is %v", scene, overlay, got)
			}
		}
	}
}

func TestAMistakeGetsOneLineWithItsCause(t *testing.T) {
	rock := writeFile(t, filepath.Join(t.TempDir(), "rock.obj"), tetrahedron)
	far := writeFile(t, filepath.Join(t.TempDir(), "far.toml"),
		"format = 1\npool = [{name = 'a', size = 5}]\nspawner = [{pool = 'a', rate = 50, place = [900000, 1, 900000]}]")
	for _, c := range []struct {
		env, flags string
		status     int
		says       string
	}{
		{"", "-n 0", 2, "from 1 to"},
		{"", "-n 1e9", 2, "whole number"},
		{"", "-rate NaN", 2, "-rate"},
		{"", "-rate -1", 2, "-rate"},
		{"", "-scene runner -rate 5", 2, "no spawner"},
		{"", "-lifetime 2.5", 2, "unit"},
		{"", "-lifetime -1s", 2, "-lifetime"},
		{"", "-mode poled", 2, `did you mean "pooled"`},
		{"", "-scene fontain", 2, `did you mean "fountain"`},
		{"", "-when-empty wait", 2, "recycle"},
		{"", "-window 0x0", 2, "1280x720"},
		{"", "-model-size -1", 2, "-model-size"},
		{"", "-detail NaN", 2, `-detail "NaN": give a number of pixels`},
		{"", "-detail -1", 2, "from 0"},
		{"", "-detail Inf", 2, "to 10000"},
		{"", "-detail 10001", 2, "to 10000"},
		{"", "-detail 0,5", 2, "as in 0.5"},
		{"", "-inspect cube -detail -1", 2, "-detail"},
		{"", "-frame 5", 2, "did you mean -frames"},
		{"", "-frames", 2, "needs an argument"},
		{"", "-instancing false", 2, "-instancing=false"},
		{"", "-headless -screenshot a.png", 2, "needs a window"},
		{"", "-dump a -csv ./a", 2, "named twice"},
		{"", "-model " + rock + " -dump " + rock, 2, "named twice"},
		{"", "-headless -scene " + far, 1, "from the origin"},
		{"", "-compare -scene " + far, 1, "from the origin"},
		{"", "-headless -model ship.glb", 1, "ship.glb"},
		{"", "-headless -model spere", 1, `did you mean "sphere"`},
		{"", "-headless -level map.glb", 1, "map.glb"},
		{"", "-headless -clip Walk", 1, "no clips"},
		{"", "-headless -scene herd -clip Dance", 1, "Walk"},
		{"", "-inspect ship.glb", 1, "ship.glb"},
		{"", "-scene mine.toml", 1, "mine.toml"},
		{"", "-frames 9999999 -dump nowhere/poses.txt", 1, "cannot write nowhere/poses.txt"},
		{"", "-frames 9999999 -dump .", 1, "folder"},
		{"DISPLAY=", "", 1, "-headless"},
		{"DISPLAY=", "-model ship.glb", 1, "ship.glb"},
		{"MESA_GL_VERSION_OVERRIDE=2.1", "", 1, "OpenGL 3.3"},
	} {
		t.Run(c.env+c.flags, func(t *testing.T) {
			if name, value, set := strings.Cut(c.env, "="); set {
				needX11(t)
				t.Setenv(name, value)
			}
			stdout, stderr, status := respawn(t, strings.Fields(c.flags)...)
			if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.says) {
				t.Errorf("status %d, want %d and one line that says %q\n%s%s", status, c.status, c.says, stdout, stderr)
			}
		})
	}
}

func TestTheExamplesRun(t *testing.T) {
	for args, says := range map[string]string{
		"./examples/values":            "message 2: 75% faded\nmessage 3: 50% faded\nmessage 4: 25% faded\n5 spawned, 3 built\n",
		"./examples/scenefile -for 2s": `cubes: [1-9]\d* spawned`,
		"./examples/g3n -for 2s":       `150 built, [1-9]\d* drawn`,
	} {
		out, err := exec.Command("go", strings.Fields("run "+args)...).CombinedOutput()
		if err != nil || !regexp.MustCompile(says).Match(out) {
			t.Errorf("%s: %v\n%s", args, err, out)
		}
	}
}
