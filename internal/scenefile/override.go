package scenefile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/respawn/respawn/pool"
)

// Overrides change a scene's main pool, its level and its detail. Zero fields change nothing.
type Overrides struct {
	Model         string
	ModelSize     float64
	ZUp           bool
	KeepOrigin    bool
	Only, Without Names
	Level         string
	Clip          string
	N             int
	Rate          *float64
	Lifetime      *time.Duration
	WhenEmpty     string
	Detail        *float64 // from 0 to MaxDetail
}

// With returns a copy of the scene with the overrides applied. An error names the flag at fault.
func (s *Scene) With(o Overrides) (*Scene, error) {
	changed := *s
	s = &changed
	s.Pools, s.Spawners = slices.Clone(s.Pools), slices.Clone(s.Spawners)
	main := &s.Pools[0]

	if o.Model != "" {
		main.Model, main.Levels = Model{Size: cmp.Or(main.Model.Size, 1)}, nil // the rest was meant for the other model
		if main.Clip != NoClip {
			main.Clip = ""
		}
		if err := main.Model.setName(o.Model, func(path string) string { return path }); err != nil {
			return nil, fmt.Errorf("-model: %w", err)
		}
	}
	if o.Level != "" {
		s.Level, s.Ground, s.FindSite = Model{KeepOrigin: true}, false, s.Game == ""
		if err := s.Level.setName(o.Level, func(path string) string { return path }); err != nil {
			return nil, fmt.Errorf("-level: %w", err)
		}
	}
	main.Clip = cmp.Or(clipName(o.Clip), main.Clip)
	main.Model.ZUp = main.Model.ZUp || o.ZUp
	main.Model.Only, main.Model.Without = cmp.Or(o.Only, main.Model.Only), cmp.Or(o.Without, main.Model.Without)
	if o.KeepOrigin && !main.Model.KeepOrigin {
		main.WrittenSize, main.Model.KeepOrigin, main.Model.Size = main.Model.Size, true, 0
	}
	if o.ModelSize != 0 {
		if !(o.ModelSize >= minSize && o.ModelSize <= maxSize) {
			return nil, fmt.Errorf("-model-size is %v; give a length from %v to %v", o.ModelSize, minSize, maxSize)
		}
		main.Model.Size = float32(o.ModelSize)
	}
	if o.Detail != nil {
		s.Detail = float32(*o.Detail)
	}
	if o.WhenEmpty != "" {
		policy, err := Choose(o.WhenEmpty, Policies())
		if err != nil {
			return nil, fmt.Errorf("-when-empty: %w", err)
		}
		main.Options.WhenEmpty = pool.Policy(policy)
	}
	if o.Lifetime != nil {
		if *o.Lifetime < 0 {
			return nil, fmt.Errorf("-lifetime is %v; give a duration such as 2.5s, or 0 for none", *o.Lifetime)
		}
		main.Options.Lifetime = *o.Lifetime
	}
	if o.N != 0 {
		if o.N < 1 || o.N > MaxObjects {
			return nil, fmt.Errorf("-n is %d; give a size from 1 to %d", o.N, MaxObjects)
		}
		s.resize(o.N)
	}
	if o.Rate != nil {
		if err := s.setRate(*o.Rate); err != nil {
			return nil, err
		}
	}
	if err := s.finish(); err != nil {
		return nil, fmt.Errorf("%w; lower -n or -rate", err)
	}
	return s, nil
}

// resize keeps the objects' lifespan and their density on the ground.
func (s *Scene) resize(n int) {
	opts := &s.Pools[0].Options
	factor := float64(n) / float64(opts.Size)
	opts.Min, opts.Max = opts.Min*n/opts.Size, opts.Max*n/opts.Size
	opts.Size = n
	for k := range s.Spawners {
		if sp := &s.Spawners[k]; sp.Pool == 0 {
			wider := math.Sqrt(factor)
			sp.Options.Rate *= factor
			sp.Options.Extent.X *= float32(wider)
			sp.Options.Extent.Z *= float32(wider)
			sp.gridSide *= wider
		}
	}
}

// setRate shares a rate among the main pool's spawners, in the proportions that they had.
func (s *Scene) setRate(rate float64) error {
	if !(rate >= 0 && rate <= MaxRate) {
		return fmt.Errorf("-rate is %v; give from 0 to %d spawns a second", rate, MaxRate)
	}
	first := slices.IndexFunc(s.Spawners, func(sp Spawner) bool { return sp.Pool == 0 })
	if first < 0 {
		return errors.New("-rate has nothing to change: the main pool of " + s.Name + " has no spawner")
	}
	before := s.Rate(0)
	if before == 0 {
		s.Spawners[first].Options.Rate = rate
		return nil
	}
	for k := range s.Spawners {
		if sp := &s.Spawners[k]; sp.Pool == 0 {
			sp.Options.Rate = rate * (sp.Options.Rate / before)
		}
	}
	return nil
}
