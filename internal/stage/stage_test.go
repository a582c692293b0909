package stage_test

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/testgl"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

var endure = flag.Bool("endure", false, "run a million steps of each scene")

func play(t testing.TB, name string, n int, mode stage.Mode) *stage.Stage {
	t.Helper()
	s, err := scenefile.Load(name)
	if err == nil {
		s, err = s.With(scenefile.Overrides{N: n})
	}
	if err != nil {
		t.Fatal(err)
	}
	models, err := scenefile.NewLoader().Load(t.Context(), s, scene.LoadOptions{NoLevels: true})
	if err != nil {
		t.Fatal(err)
	}
	threads := workers.New(0)
	t.Cleanup(threads.Close)
	st, err := stage.New(s, stage.Options{Mode: mode, Seed: 1, Workers: threads}, models)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(st.Close)
	return st
}

func run(st *stage.Stage, steps int) {
	for range steps {
		st.Step()
	}
}

func stats(st *stage.Stage, name string) pool.Stats {
	p, err := pool.Lookup[pool.Managed](st.Pools, name)
	if err != nil {
		panic(err)
	}
	return p.Stats()
}

func score(st *stage.Stage) string { return st.Score() }

func TestTheRunnerPlaysItselfAndStaysExactForHours(t *testing.T) {
	st := play(t, "runner", 0, stage.ECS)
	run(st, 1+3*60*60*60)
	if !strings.HasPrefix(score(st), "162000 m") || measure.Total(st.Pools).Refused != 0 {
		t.Errorf("after three hours at 15 m/s: %s, with %d refusals", score(st), measure.Total(st.Pools).Refused)
	}
	var dump strings.Builder
	if err := st.Dump(&dump); err != nil {
		t.Fatal(err)
	}
	first := stats(st, "coins").Active + stats(st, "barriers").Active
	var got []float64
	for _, line := range strings.Split(dump.String(), "\n")[first:][:stats(st, "chunks").Active] {
		var x, y, z float64
		if _, err := fmt.Sscan(line, &x, &y, &z); err != nil {
			t.Fatal(err)
		}
		got = append(got, z)
	}
	if want := []float64{16, 0, -16, -32, -48, -64, -80, -96, -112, -128}; !slices.Equal(got, want) {
		t.Errorf("chunks at %v, want %v", got, want)
	}
}

func TestACrashReleasesEverythingAndTheRunnerRestarts(t *testing.T) {
	for mode := range stage.ECS + 1 {
		st := play(t, "runner", 0, mode)
		st.Step()
		st.Key(window.KeyUp, true)
		for step := 0; !strings.Contains(score(st), "crashed"); step++ {
			if st.Step(); step > 3600 {
				t.Fatal("a minute straight ahead without a crash")
			}
		}
		if live := measure.Total(st.Pools).Active - stats(st, "sparks").Active; live != 0 {
			t.Errorf("%v: %d objects outlived the crash", mode, live)
		}
		run(st, 50)
		if stats(st, "chunks").Active != 9 || stats(st, "player").Active != 1 || !strings.HasPrefix(score(st), "1 m") {
			t.Errorf("%v: no restart: %s", mode, score(st))
		}
	}
}

func TestBulletsRunOutAndFlashesAreReclaimed(t *testing.T) {
	st := play(t, "bullets", 0, stage.Pooled)
	run(st, 3600)
	bullets, flashes, sparks := stats(st, "bullets"), stats(st, "flashes"), stats(st, "sparks")
	if bullets.Total != 64 || bullets.Refused == 0 || bullets.OldestAge.Seconds() > 3 {
		t.Errorf("bullets: %+v", bullets)
	}
	if flashes.Spawned < 50 || flashes.Recycled != 0 || sparks.Spawned != 60*flashes.Spawned {
		t.Errorf("flashes: %+v\nsparks: %+v", flashes, sparks)
	}
}

func TestEverySceneGoesOnAfterReleaseAllAndClicksAtAnySize(t *testing.T) {
	for _, name := range scenefile.Builtins() {
		for _, n := range []int{1, 50} {
			var hashes []string
			for mode := range stage.ECS + 1 {
				st := play(t, name, n, mode)
				for range 3 {
					run(st, 100)
					st.Click(scene.Ray{Origin: math32.Vector3{X: 1, Y: 0.01, Z: 2}, Direction: math32.Vector3{Y: -1}, Length: 1})
					st.Step()
					st.Pools.ReleaseAll()
				}
				if run(st, 700); measure.Total(st.Pools).Active == 0 {
					t.Errorf("%s of %d, %v: nothing is live", name, n, mode)
				}
				hashes = append(hashes, st.Hash())
			}
			if len(slices.Compact(hashes)) != 1 {
				t.Errorf("%s of %d: the modes differ", name, n)
			}
		}
	}
}

func TestEndurance(t *testing.T) {
	steps := 2000
	if *endure {
		steps = 1_000_000
	}
	usage := func() (heap, goroutines int) { return testgl.LiveHeap(), runtime.NumGoroutine() }
	for _, name := range scenefile.Builtins() {
		for _, mode := range []stage.Mode{stage.Pooled, stage.Unpooled, stage.ECS} {
			if *endure && mode != stage.Pooled && (name == "cubes" || name == "heap") {
				continue // minutes each, nearly all in the same solver
			}
			t.Run(name+"/"+mode.String(), func(t *testing.T) {
				st := play(t, name, map[string]int{"fountain": 1000, "heap": 100, "horde": 200}[name], mode)
				run(st, 1000)
				heap, goroutines := usage()
				run(st, steps)
				laterHeap, laterGoroutines := usage()
				t.Logf("heap %d to %d bytes, goroutines %d to %d", heap, laterHeap, goroutines, laterGoroutines)
				if laterHeap > heap+100_000 || laterGoroutines > goroutines {
					t.Fail()
				}
			})
		}
	}
}

// BenchmarkSwitch builds and closes a fountain of 100,000, as a switch of mode or model does.
func BenchmarkSwitch(b *testing.B) {
	for mode := range stage.ECS + 1 {
		b.Run("mode="+mode.String(), func(b *testing.B) {
			for b.Loop() {
				st := play(b, "fountain", 100_000, mode)
				run(st, 150)
				st.Close()
			}
		})
	}
}

func TestAClickPicksTheNearestObjectOnItsRayUntilThatLifeEnds(t *testing.T) {
	st := play(t, "fountain", 150, stage.ECS)
	run(st, 400)
	cubes := st.Drawables()[0]
	highest, _, _ := cubes.Nearest(math32.Vector3{Y: 1000}, math32.Infinity, pool.Handle{})
	at, _ := cubes.Transform(highest)
	at.Position.Y += 5
	st.Click(scene.Ray{Origin: at.Position, Direction: math32.Vector3{Y: -1}, Length: 100})
	got, age := st.Picked()
	// One is spawned in each step, and the slots are taken in turn.
	spawn := 400 - int(age/spawner.Step)
	if got != highest || got.Slot() != (spawn-1)%150 || got.Life() != uint64(spawn-1)/150+1 || stats(st, "cubes").Spawned != 400 {
		t.Errorf("picked %+v in life %d, want %v", got, got.Life(), highest)
	}
	run(st, 150)
	if got, _ := st.Picked(); got.Alive() {
		t.Error("the slot's next life is picked")
	}
}
