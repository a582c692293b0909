package main_test

import (
	"encoding/json"
	"fmt"
	"html"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// writeRock writes a bumpy ball of 2·side² triangles.
func writeRock(t *testing.T, folder string, side int) string {
	t.Helper()
	var obj strings.Builder
	for row := range side + 1 {
		for column := range side {
			down, round := math.Pi*(float64(row)+0.1)/(float64(side)+0.2), 2*math.Pi*float64(column)/float64(side)
			r := 1 + 0.1*math.Sin(5*down)*math.Sin(4*round)
			fmt.Fprintf(&obj, "v %.6f %.6f %.6f\n", r*math.Sin(down)*math.Cos(round), r*math.Cos(down), r*math.Sin(down)*math.Sin(round))
		}
	}
	for row := range side {
		for column := range side {
			a, b := 1+row*side+column, 1+row*side+(column+1)%side
			fmt.Fprintf(&obj, "f %d %d %d %d\n", a, b, b+side, a+side)
		}
	}
	return writeFile(t, filepath.Join(folder, "rock.obj"), obj.String())
}

const (
	rockSide      = 24
	rockTriangles = 2 * rockSide * rockSide
)

// writeStill writes a scene beside a rock and a tetrahedron. Its ten objects lie still, in full view.
func writeStill(t *testing.T, top, pool string) string {
	t.Helper()
	folder := t.TempDir()
	writeRock(t, folder, rockSide)
	writeFile(t, filepath.Join(folder, "far.obj"), tetrahedron)
	return writeFile(t, filepath.Join(folder, "still.toml"), "format = 1\n"+top+`
		[[spawner]]
		pool = "rocks"
		rate = 600
		place = [0, 0.5, 0]
		extent = [3, 0, 3]
		[[pool]]
		name = "rocks"
		model = "rock.obj"
		size = 10
		when_empty = "refuse"
		collide = false
		`+pool)
}

func TestDetailChangesTheTrianglesAndNeverTheState(t *testing.T) {
	flags := "-frames 2 -n 30 -window 320x180 -model " + writeRock(t, t.TempDir(), rockSide)
	want := measured(t, flags+" -headless")
	if want.Triangles != 0 || want.Detail != 0 {
		t.Errorf("headless: %+v", want)
	}
	finer := math.MaxInt
	for _, detail := range []float32{0, 0.25, 10_000} {
		got := measured(t, fmt.Sprint(flags, " -detail ", detail))
		if got.StateHash != want.StateHash || got.Detail != detail || got.Triangles >= finer {
			t.Errorf("after %d triangles, want fewer and the state %s: %+v", finer, want.StateHash, got)
		}
		finer = got.Triangles
	}
}

func TestTrianglesAreThoseOfAllPasses(t *testing.T) {
	triangles := func(top, flags string) int {
		return measured(t, "-frames 1 -window 320x180 "+flags, "-scene", writeStill(t, top, "")).Triangles
	}
	const picture = 10 * rockTriangles
	for _, flags := range []string{"-mode pooled", "-mode ecs", "-mode unpooled -instancing=false"} {
		plain, shadowed := triangles("look = 'plain'", "-detail 0 "+flags), triangles("ground = false", "-detail 0 "+flags)
		if plain != picture || shadowed != 2*picture {
			t.Errorf("%s: %d triangles, and %d with shadows; want %d and twice that", flags, plain, shadowed, picture)
		}
	}
	ground := triangles("", "-detail 0") - 2*picture
	if coarse := triangles("", "-detail 10000 -rate 0"); ground < 1000 || coarse != ground {
		t.Errorf("the ground has %d triangles at full detail, and %d at the least", ground, coarse)
	}
}

func TestAScenesOwnDetailAndLevelsAreDrawnUnlessAFlagOverridesThem(t *testing.T) {
	const levels = "levels = [{ model = 'far.obj', pixels = 40 }, { model = 'cube', pixels = 2 }]" // the objects are of about 10
	for _, c := range []struct {
		top, flags string
		each       int
	}{
		{"", "", 4}, {"", "-mode ecs", 4}, {"", "-instancing=false", 4},
		{"", "-detail 0.1", rockTriangles}, {"", "-detail 20", 12}, {"", "-detail 0", rockTriangles},
		{"detail = 0", "", rockTriangles}, {"detail = 20", "", 12}, {"detail = 0", "-detail 1", 4},
		{"", "-model cube", 12},
	} {
		file := writeStill(t, "look = 'plain'\n"+c.top, levels)
		if got := measured(t, "-frames 1 -window 320x180 "+c.flags, "-scene", file).Triangles; got != 10*c.each {
			t.Errorf("%+v: %d triangles in ten objects", c, got)
		}
	}
}

func TestALevelsFileIsAnInputLikeTheModels(t *testing.T) {
	file := writeStill(t, "", "levels = [{ model = 'far.obj', pixels = 40 }]")
	far := filepath.Join(filepath.Dir(file), "far.obj")
	for _, flags := range []string{"-headless -frames 1", "-detail 0 -frames 1", "-compare -headless"} {
		_, stderr, status := respawn(t, append(strings.Fields(flags), "-scene", file, "-csv", far)...)
		if status != 2 || !strings.Contains(stderr, "named twice") || string(readFile(t, far)) != tetrahedron {
			t.Errorf("%s: status %d, %s", flags, status, stderr)
		}
	}
	writeFile(t, far, "f 1 2 3")
	if _, stderr, status := respawn(t, "-scene", file); status != 1 || !strings.Contains(stderr, "far.obj") {
		t.Errorf("a bad level: status %d, %s", status, stderr)
	}
}

func TestInspectListsTheLevelsThatARunDraws(t *testing.T) {
	file := writeStill(t, "look = 'plain'", "")
	var found struct {
		Levels   []int
		LevelsMs float64 `json:"levels_ms"`
	}
	stdout, stderr, _ := respawn(t, "-json", "-inspect", filepath.Join(filepath.Dir(file), "rock.obj"))
	if err := json.Unmarshal([]byte(stdout), &found); err != nil || len(found.Levels) < 3 {
		t.Fatal(err, stdout, stderr)
	}
	slices.Reverse(found.Levels)
	coarsest := measured(t, "-frames 1 -window 320x180 -detail 10000 -scene", file).Triangles / 10
	if found.Levels[0] != coarsest || slices.Max(found.Levels) != rockTriangles || !slices.IsSorted(found.Levels) || found.LevelsMs <= 0 {
		t.Errorf("a run draws %d triangles at the least: %s", coarsest, stdout)
	}
}

func TestAComparisonPassesItsDetailToEveryRunAndSaysIt(t *testing.T) {
	page := filepath.Join(t.TempDir(), "r.html")
	file := writeStill(t, "look = 'plain'", "levels = [{ model = 'far.obj', pixels = 1 }]")
	c := compared(t, "-modes pooled,ecs -runs 1 -frames 2 -window 160x90 -detail 62.5", "-scene", file, "-report", page)
	for _, mode := range []string{"pooled", "ecs"} {
		if got := c.Modes[mode]; got.Detail != 62.5 || got.Triangles != 10*4 {
			t.Errorf("%s: %+v", mode, got)
		}
	}
	if !strings.Contains(html.UnescapeString(string(readFile(t, page))), ", at -detail 62.5") {
		t.Error("the report does not give the detail")
	}
}

// reds counts the red pixels, in any light: the colour of level 1, and one of the cubes' own.
func reds(picture image.Image, within image.Rectangle) (n int) {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0x4000 && r > 2*g && r > 2*b {
				n++
			}
		}
	}
	return n
}

func TestTheLevelsKeyColoursObjectsAloneAndOutlivesTheStage(t *testing.T) {
	w := open(t, "-overlay=false -warmup 10 -scene "+writeStill(t, "", "colors = ['#ffffff']\nlevels = [{ model = 'far.obj', pixels = 400 }]"))
	objects, legend, ground := image.Rect(0, 0, 640, 315), image.Rect(0, 315, 640, 360), image.Rect(0, 200, 150, 315)
	w.press("space")
	before := w.screenshot()
	w.press("l")
	after := w.screenshot()
	if reds(before, before.Bounds()) > 0 || reds(after, objects) == 0 || reds(after, legend) == 0 || differ(before, after, ground) {
		t.Errorf("%d red pixels before, %d in the objects and %d in the legend after; the ground changed is %v",
			reds(before, before.Bounds()), reds(after, objects), reds(after, legend), differ(before, after, ground))
	}
	for _, mode := range []string{"unpooled", "ecs"} {
		w.press("m")
		w.until("the mode is "+mode, func() bool { return strings.HasSuffix(w.xdotool("getwindowname", w.id), mode) })
		if reds(w.screenshot(), objects) == 0 {
			t.Errorf("%s has no colours", mode)
		}
	}
	w.press("s")
	w.titled("cubes, ecs")
	cubes := w.screenshot()
	w.press("l")
	if plain := w.screenshot(); !differ(cubes, plain, objects) || reds(plain, objects) == 0 || reds(cubes, objects) > 0 {
		t.Error("in another scene, want the white of level 0, and then the cubes' own colours")
	}
}

func TestAChangeOfModeReadsNoFileAndOneOfSceneKeepsTheDetail(t *testing.T) {
	file := writeStill(t, "", "levels = [{ model = 'far.obj', pixels = 400 }]")
	w := open(t, "-detail 3 -scene "+file)
	w.screenshot() // so that it plays
	if err := os.RemoveAll(filepath.Dir(file)); err != nil {
		t.Fatal(err)
	}
	w.until("the reload has failed", func() bool { return w.stderr.Len() > 0 })
	said := w.stderr.String()
	w.press("m")
	w.titled(file + ", unpooled")
	w.press("s")
	w.titled("cubes, unpooled")
	w.press("Escape")
	if got := w.summary(); got.Detail != 3 || w.stderr.String() != said {
		t.Errorf("%+v\n%s", got, &w.stderr)
	}
}

func TestAWindowShowsProgressAndAnswersWhileLevelsAreBuilt(t *testing.T) {
	rock := writeRock(t, t.TempDir(), 500)
	t.Setenv("GOMAXPROCS", "1") // so that the build is slow on any machine
	underWay := regexp.MustCompile(`^respawn, loading rock.obj: [1-9]\d?%$`)
	for name, stop := range map[string]func(*window){
		"Esc":    func(w *window) { w.press("Escape") },
		"Ctrl-C": func(w *window) { _ = w.cmd.Process.Signal(os.Interrupt) },
	} {
		w := openTitled(t, "^respawn, loading", "-csv frames -model "+rock)
		w.until("the levels are under way", func() bool { return underWay.MatchString(w.xdotool("getwindowname", w.id)) })
		stop(w)
		_ = w.cmd.Wait()
		files, _ := os.ReadDir(w.cmd.Dir)
		if w.cmd.ProcessState.ExitCode() != 1 || len(files) > 0 || w.stderr.String() != "respawn: interrupted before the result was written\n" {
			t.Errorf("%s: %v, %v\n%s%s", name, w.cmd.ProcessState, files, &w.stdout, &w.stderr)
		}
	}
}

func TestAHeadlessRunAndDetail0BuildNoLevels(t *testing.T) {
	needX11(t)
	folder := t.TempDir()
	rock := writeRock(t, folder, 100)
	for flags, want := range map[string]bool{"-headless": false, "-detail 0": false, "-detail 1": true} {
		profile := filepath.Join(folder, "allocations")
		measured(t, "-scene fountain -n 1 -frames 1 -window 64x64 "+flags, "-model", rock, "-memprofile", profile)
		stacks, err := exec.Command("go", "tool", "pprof", "-traces", "-sample_index=alloc_space", profile).Output()
		if got := strings.Contains(string(stacks), "(*Model).Levels"); err != nil || got != want {
			t.Errorf("%s: levels were built is %v; %v", flags, got, err)
		}
	}
}
