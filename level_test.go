package main_test

import (
	"image"
	"math"
	"path/filepath"
	"testing"
)

// tray has a floor of 40 m by 40 at a height of -7, far from the origin, with walls round it.
const tray = `v 80 -7 30
v 80 -7 70
v 120 -7 70
v 120 -7 30
v 80 3 30
v 80 3 70
v 120 3 70
v 120 3 30
f 1 2 3 4
f 1 5 6 2
f 2 6 7 3
f 3 7 8 4
f 4 8 5 1
`

func TestCubesComeToRestOnALevel(t *testing.T) {
	folder := t.TempDir()
	level := writeFile(t, filepath.Join(folder, "tray.obj"), tray)
	file := writeFile(t, filepath.Join(folder, "s.toml"), `format = 1
level = { model = "tray.obj", model_size = 80 }
pool = [{ name = "a", size = 20, when_empty = "refuse" }]
spawner = [{ pool = "a", rate = 5, place = [200, 5, 100], extent = [30, 0, 30] }]`)
	for flags, floor := range map[string]float64{"-n 20 -when-empty refuse -level " + level: -7, "-mode ecs -scene " + file: -14} {
		cubes, onFloor := dumpOf(t, "-frames 900 "+flags), 0
		for _, c := range cubes {
			if c.y < floor+0.48 || c.y > floor+3 || c.speed > 0.05 {
				t.Errorf("%s: %+v", flags, c)
			}
			if math.Abs(c.y-floor-0.5) < 0.02 {
				onFloor++
			}
		}
		if len(cubes) != 20 || onFloor < 15 {
			t.Errorf("%s: %d of %d lie on the floor", flags, onFloor, len(cubes))
		}
	}
}

func TestAClickPicksTheObjectUnderThePointer(t *testing.T) {
	file := writeFile(t, filepath.Join(t.TempDir(), "one.toml"), `format = 1
camera = { position = [0, 2, 6], target = [0, 0.5, 0] }
pool = [{ name = "a", size = 30, when_empty = "refuse" }]
spawner = [{ pool = "a", rate = 0.1 }]`)
	w := openTitled(t, "one.toml", "-overlay=false -warmup 700 -scene "+file)
	w.press("space")
	before := w.screenshot()
	size := before.Bounds().Size()
	w.xdotool("mousemove", "--window", w.id, "320", "180", "click", "1")
	if bottom := image.Rect(0, size.Y-30, size.X, size.Y); !differ(before, w.screenshot(), bottom) {
		t.Error("nothing is said of the object")
	}
	w.press("Escape")
	if got := w.summary(); got.Live > 2 {
		t.Errorf("the click threw a burst: %+v", got)
	}
}
