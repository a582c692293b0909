package main_test

import (
	"fmt"
	"image"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

// kit returns a file of two boxes of 2 × 1 × 2 units. The top of "Base" is at y = -2, and its centre at x = 10.
func kit(t *testing.T, unit float64) string {
	var text strings.Builder
	for k, name := range []string{"Base", "Lid, é"} {
		fmt.Fprintln(&text, "o", name)
		for corner := range 8 {
			fmt.Fprintln(&text, "v", unit*float64(9+2*(corner&1)), unit*float64(k-3+corner>>1&1), unit*float64(2*(corner>>2)-1))
		}
		text.WriteString("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n")
	}
	return writeFile(t, filepath.Join(t.TempDir(), "kit.obj"), text.String())
}

func oneOf(t *testing.T, model, pool, spawner string) string {
	return writeFile(t, filepath.Join(t.TempDir(), "one.toml"), fmt.Sprintf(
		"format = 1\nlook = 'plain'\n[[pool]]\nname = 'a'\nsize = 1\nwhen_empty = 'refuse'\nmodel = %q\nkeep_origin = true\n%s\n"+
			"[[spawner]]\npool = 'a'\nrate = 60\nplace = [0, 0, 0]\n%s", model, pool, spawner))
}

func TestInspectListsNodesAndMeasuresThoseThatAreKept(t *testing.T) {
	file := kit(t, 1)
	for flags, wants := range map[string][]string{
		"-json|-without|lid, É":   {`"triangles":12,`, `"max":[11,-2,1]`, `"nodes":[{"name":"Base","parent":-1,"triangles":12,"kept":12},{"name":"Lid, é","parent":-1,"triangles":12,"kept":0}]`},
		"-only|Lid, é":            {"12  Base  (left out)\n", "12  Lid, é\n"},
		"-only|Lid, é|-only|base": {"triangles  24\n"},
	} {
		stdout, stderr, _ := respawn(t, append(strings.Split(flags, "|"), "-inspect", file)...)
		for _, want := range wants {
			if !strings.Contains(stdout, want) {
				t.Errorf("%s: no %s in %s%s", flags, want, stdout, stderr)
			}
		}
	}
	for flags, want := range map[string]string{
		"-only|Bsae|-inspect|" + file:         `did you mean "Base"?`,
		"-without|*|-headless|-model|" + file: "no triangles are left",
		"-only|Base|-headless":                "no named nodes",
		"-only|Base|-inspect|cube":            "no named nodes",
		"-only=":                              "give the name of a node",
	} {
		if _, stderr, status := respawn(t, strings.Split(flags, "|")...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", flags, status, stderr)
		}
	}
}

func TestAModelThatKeepsItsOriginStandsOnTheGround(t *testing.T) {
	file := kit(t, 1)
	for pool, height := range map[string]float64{
		"collide = true": 3, "collide = false": 3, "without = ['Base']": 2, "model_size = 4\ncollide = false": 6, "z_up = true": 1,
	} {
		for _, mode := range []string{"pooled", "ecs"} {
			stdout, stderr, _ := respawn(t, "-headless", "-frames=120", "-dump=-", "-mode", mode, "-scene", oneOf(t, file, pool, ""))
			var x, y, z float64
			if _, err := fmt.Sscan(stdout, &x, &y, &z); err != nil || math.Abs(x)+math.Abs(y-height)+math.Abs(z) > 0.03 {
				t.Errorf("%s, %s: want a height of %v: %s%s", pool, mode, height, stdout, stderr)
			}
		}
	}
}

func TestAModelThatKeepsItsOriginSpinsAboutItsCentre(t *testing.T) {
	scene := oneOf(t, kit(t, 1), "collide = false", "spin = { min = [0, 1, 0], max = [0, 1, 0] }")
	for _, mode := range []string{"pooled", "ecs"} {
		stdout, stderr, _ := respawn(t, "-headless", "-warmup=0", "-frames=120", "-dump=-", "-mode", mode, "-scene", scene)
		var x, y, z float64
		if _, err := fmt.Sscan(stdout, &x, &y, &z); err != nil || math.Abs(math.Hypot(x-10, z)-10) > 0.01 || x < 10 {
			t.Errorf("%s: %s%s", mode, stdout, stderr)
		}
	}
}

func TestAModelThatKeepsItsOriginIsFramedAtAnySize(t *testing.T) {
	for _, args := range [][]string{
		{"-scene", oneOf(t, kit(t, 0.02), "", "")},
		{"-scene", oneOf(t, kit(t, 300), "", "")},
		{"-scene=fountain", "-n=1", "-keep-origin", "-model", kit(t, 300)},
	} {
		shot := filepath.Join(t.TempDir(), "a.png")
		measured(t, "-frames 1 -window 160x120 -overlay=false -screenshot "+shot, args...)
		picture := readPNG(t, shot)
		var seen image.Rectangle
		for y := range 120 {
			for x := range 160 {
				if picture.At(x, y) != picture.At(0, 0) {
					seen = seen.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		if !seen.In(picture.Bounds().Inset(2)) || seen.Dy() < 50 {
			t.Errorf("%v: it covers %v", args, seen)
		}
	}
}

func TestAComparisonPassesOnTheChoicesOfAModel(t *testing.T) {
	const flags = "-headless -n 20 -frames 30"
	file := kit(t, 0.1)
	choices := []string{"-model", file, "-keep-origin", "-only", "Base", "-only", "Lid, é", "-without", "Lid, é"}
	want := measured(t, flags, choices...)
	c := compared(t, flags+" -runs 1", choices...)
	if got := c.Modes["ecs"].StateHash; got != want.StateHash || !c.SameState || c.BreakEven.Model != "kit.obj" {
		t.Errorf("%+v, want the state %s", c, want.StateHash)
	}
	for _, fewer := range [][]string{choices[:3], {"-model", file, "-only", "Base"}} {
		if measured(t, flags, fewer...).StateHash == want.StateHash {
			t.Errorf("%q gives the same state", fewer)
		}
	}
}
