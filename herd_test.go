package main_test

import (
	"fmt"
	"image"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

type dumped struct{ x, y, z, qx, qy, qz, qw, speed float64 }

func dumpOf(t *testing.T, flags string) (all []dumped) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "poses.txt")
	measured(t, "-headless -dump "+file+" "+flags)
	for line := range strings.Lines(string(readFile(t, file))) {
		var d dumped
		if _, err := fmt.Sscan(line, &d.x, &d.y, &d.z, &d.qx, &d.qy, &d.qz, &d.qw, &d.speed); err != nil {
			t.Fatal(err)
		}
		all = append(all, d)
	}
	return all
}

func TestTheHerdIsTheStatedWorkload(t *testing.T) {
	const flags = "-scene herd -n 1200 -model cube "
	if got := measured(t, flags+"-headless -frames 30"); got.Warmup != 600 || got.Live != 1200 || got.Spawned != 30*2 || got.Recycled != got.Spawned {
		t.Errorf("%+v", got)
	}
	before, after := dumpOf(t, flags+"-frames 1")[120:], dumpOf(t, flags+"-frames 61")
	var quadrants [4]int
	var reach float64
	for k, from := range before {
		to, heading := after[k], 2*math.Atan2(from.qy, from.qw)
		if from.y != 0.5 || math.Hypot(to.x-from.x-0.5*math.Sin(heading), to.z-from.z-0.5*math.Cos(heading)) > 1e-3 {
			t.Fatalf("in a second, it went from %+v to %+v", from, to)
		}
		quadrants[int(heading/(math.Pi/2))]++
		reach = max(reach, from.x, from.z)
	}
	// They start within 0.5·√1200 = 17.3 m, and walk up to 4.5 m.
	if least := min(quadrants[0], quadrants[1], quadrants[2], quadrants[3]); least < 220 || reach < 19 || reach > 21.9 {
		t.Errorf("headings %v and reach %v", quadrants, reach)
	}
}

func TestAClipChangesThePictureAndNothingElse(t *testing.T) {
	const flags = "-scene herd -n 6 -model-size 8 -frames 3 -window 320x180 "
	whole, hash := image.Rect(0, 0, 320, 180), measured(t, flags+"-headless").StateHash
	picture := func(more string) image.Image {
		file := filepath.Join(t.TempDir(), "a.png")
		if got := measured(t, flags+more, "-screenshot", file); got.StateHash != hash {
			t.Errorf("%q changes the state", more)
		}
		return readPNG(t, file)
	}
	walking := picture("")
	for more, other := range map[string]bool{"-clip walk -mode ecs": false, "-clip 0 -mode unpooled": false, "-clip Die": true, "-clip None": true} {
		if differ(picture(more), walking, whole) != other {
			t.Errorf("%q differs from the default is %v, want %v", more, !other, other)
		}
	}
}
