package app

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/testgl"
)

func TestReloadsHoldOnToNothingAndLeaveTheFramesWithoutAllocations(t *testing.T) {
	s, folder, saves := startSession(t), t.TempDir(), 0
	file := filepath.Join(folder, "s.toml")
	// Each save names a model in a new folder, and every other one is broken.
	write := func() {
		saves++
		model := filepath.Join(folder, fmt.Sprint(saves), "m.obj")
		check(t, os.Mkdir(filepath.Dir(model), 0o777))
		check(t, os.WriteFile(model, fmt.Append(nil, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 ", 4-saves%2), 0o666))
		check(t, os.WriteFile(file, fmt.Appendf(nil, "format = 1\n[[pool]]\nname = 'a'\nsize = 5\nmodel = '%s'\n[[spawner]]\npool = 'a'\nrate = %d", model, 100+saves), 0o666))
	}
	write()
	s.drop([]string{file})
	settle(t, s)
	held := func() [3]int {
		for range 4 {
			s.typed('+') // which must not hide the saved rate
			write()
			for deadline := time.Now().Add(time.Minute); s.stage.Scene.Rate(0) != float64(100+saves) && !strings.Contains(s.broken, filepath.Join(fmt.Sprint(saves), "m.obj")); {
				if check(t, s.frame()); time.Now().After(deadline) {
					t.Fatalf("save %d went unseen", saves)
				}
			}
		}
		settle(t, s)
		time.Sleep(50 * time.Millisecond) // for the load's goroutine to end
		descriptors, _ := os.ReadDir("/dev/fd")
		return [...]int{runtime.NumGoroutine(), len(descriptors), testgl.Objects()}
	}
	if before, after := held(), held(); before != after || s.broken != "" {
		t.Errorf("goroutines, descriptors and GL objects went from %v to %v; %q", before, after, s.broken)
	}
	s.startTiming(30)
	for range 30 {
		check(t, s.frame())
	}
	if got := s.recorder.Stop(); got.AllocsPerFrame != 0 {
		t.Errorf("%v allocations a frame", got.AllocsPerFrame)
	}
}
