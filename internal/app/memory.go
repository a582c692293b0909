package app

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/internal/view"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const (
	mostPerObject = 8 << 10 // bytes; a scene that fits at this rate is not looked into
	rowBytes      = 200     // at most, of what a pool keeps for an object besides its node
	sampleSize    = 4096
	// A world reserves room for many contacts, and a body that has none uses this much of it.
	residentPerBody = 1000
)

// checkMemory refuses a run that cannot fit. Go's runtime would end it with a long trace, or the
// system with none. The estimate errs on the low side, so that what fits is never refused. With
// meshes, objects are drawn without instancing.
func (o *options) checkMemory(s *scenefile.Scene, mode stage.Mode, meshes bool) error {
	steps := o.warmupSteps(s) + o.frames
	if !o.measuring() {
		steps = max(steps, s.SettleSteps())
	}
	results := float64(o.frames) * float64(unsafe.Sizeof(measure.Frame{}))
	if o.animation != "" {
		results += float64(o.frames/animationStride) * float64(o.window.X*o.window.Y)
	}
	most := results
	for k, p := range s.Pools {
		most += mostPerObject * float64(max(p.Options.Size, s.PeakLive(k, steps)))
	}
	free := measure.FreeMemory()
	if most < min(free.Reserved, free.Resident) {
		return nil
	}
	if most >= free.Reserved {
		view.ShareMallocArenas()
	}

	need, err := estimateMemory(s, kind{mode: mode, meshes: meshes}, steps)
	if err != nil {
		return err
	}
	free = measure.FreeMemory()
	for _, limit := range []struct {
		need, free float64
		of         string
	}{
		{need.Resident + results, free.Resident, "the machine or container has"},
		{need.Reserved + results, free.Reserved, "this process's limit (ulimit -v or -d) leaves"},
	} {
		if limit.need > limit.free {
			return fmt.Errorf("%s needs at least %.2f GB of memory, and %s %.2f GB; lower -n or the pools' sizes", s.Name, limit.need/1e9, limit.of, max(limit.free, 0)/1e9)
		}
	}
	// It fits, but perhaps not with as much garbage again, which the collector would allow.
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	room := min(free.Reserved, free.Resident+need.Reserved-need.Resident)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64(heap.HeapInuse)+int64(0.9*room)))
	return nil
}

// A kind is what decides the size of an object.
type kind struct {
	mode            stage.Mode
	meshes, collide bool
}

// A cost is the bytes of an object that is built and waits in its pool, and of one that is alive.
type cost struct{ idle, live float64 }

// estimateMemory scales up small pools that it builds, so it needs no table of sizes to be kept true.
func estimateMemory(s *scenefile.Scene, base kind, steps int) (need measure.Memory, err error) {
	costs := map[kind]cost{}
	for k, p := range s.Pools {
		plain := base
		if p.Entities {
			plain.mode = stage.ECS
		}
		whole := kind{plain.mode, plain.meshes, p.Collide}
		for _, sampled := range []kind{plain, whole} {
			if _, known := costs[sampled]; !known {
				if costs[sampled], err = sampleCost(sampled); err != nil {
					return need, err
				}
			}
		}
		live := float64(s.PeakLive(k, steps))
		idle := max(float64(p.Options.Size)-live, 0)
		need.Reserved += live*costs[whole].live + idle*costs[whole].idle
		// Rows take no pages until they are written. Nodes are written as they are built.
		need.Resident += live * costs[plain].live
		if plain.mode == stage.Pooled {
			need.Resident += idle * (costs[plain].idle - rowBytes)
		}
		if p.Collide {
			need.Resident += live * residentPerBody
		}
	}
	const share = 0.97 // a sample's slices may have more room to spare than the run's
	return measure.Memory{Reserved: share * need.Reserved, Resident: share * need.Resident}, nil
}

// sampleCost takes the difference of two sizes, which leaves out what any pool costs.
func sampleCost(k kind) (cost, error) {
	small, err := sampleHeap(k, sampleSize)
	if err != nil {
		return cost{}, err
	}
	large, err := sampleHeap(k, 2*sampleSize)
	return cost{(large.idle - small.idle) / sampleSize, (large.live - small.live) / sampleSize}, err
}

// sampleHeap returns what a pool of n adds to the heap.
func sampleHeap(k kind, n int) (cost, error) {
	s := &scenefile.Scene{
		Pools:    []scenefile.Pool{{Name: "sample", Model: scenefile.Model{Name: "cube", Size: 1}, Options: pool.Options{Size: n}, Collide: k.collide}},
		Spawners: []scenefile.Spawner{{Options: spawner.Options{Rate: float64(n) * spawner.StepsPerSecond}}},
	}
	models, err := scenefile.NewLoader().Load(context.Background(), s, scene.LoadOptions{NoLevels: true})
	if err != nil {
		return cost{}, err
	}
	before := measure.LiveHeap()
	st, err := stage.New(s, stage.Options{Mode: k.mode, Workers: workers.Serial{}}, models)
	if err != nil {
		return cost{}, err
	}
	defer st.Close()
	idle := measure.LiveHeap() - before
	st.Step() // spawns them all
	if k.meshes {
		st.Drawables()[0].SetInstancing(false)
		st.Root.UpdateMatrixWorld() // as g3n's renderer does first
	}
	return cost{idle, measure.LiveHeap() - before}, nil
}
