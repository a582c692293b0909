package compare

import (
	"slices"
	"time"

	"github.com/respawn/respawn/internal/measure"
)

const (
	rungBudget   = 700 * time.Millisecond // for the timed frames of one run of a rung
	ladderBudget = 18 * time.Second       // for all its runs, beyond the fewest that can show a difference
	ladderLimit  = 45 * time.Second       // if those would take longer, and longer than the modes', each rung runs once

	// A rung with a frame over slowFrameMs gets fewer objects: enough for about quickFrameMs.
	slowFrameMs, quickFrameMs = 300, 180
	frameLimit                = 2 * time.Second // after which a trial is given up, besides the time of a first draw
	blindCut                  = 1.0 / 16        // of the objects, after such a trial
	maxTrials                 = 4
)

// A ladderPlan is the rungs that mean something for a game, and the runs of those that are no mode.
type ladderPlan struct {
	rungs  []plannedRung
	runs   map[Variant][]Run
	rounds int
	frames int // the fewest that a rung has had time for

	drawn, instanced, hasLevels, hasEntities bool

	pooled     Run  // the first of that mode
	first      Run  // the trial of plain g3n with all the objects
	unmeasured bool // plain g3n was too slow, and fewer objects did not help
}

type plannedRung struct {
	name string
	Variant
}

// planLadder finds out, from a pooled run and a few trials, which rungs there are and how many
// objects the slowest can draw.
func (s *schedule) planLadder(pooled Run) (_ *ladderPlan, err error) {
	p := &ladderPlan{
		runs: map[Variant][]Run{}, rounds: 1, frames: s.Frames, pooled: pooled,
		drawn: pooled.Renderer != measure.Headless, instanced: pooled.Instancing, hasEntities: slices.Contains(s.Modes, ECS),
	}
	share := 1.0
	if pooled.Instancing || pooled.FirstTriangles > 0 {
		if share, err = s.fitShare(p); err != nil {
			return nil, err
		}
		if !p.unmeasured {
			if p.hasLevels, err = s.findLevels(p, share); err != nil {
				return nil, err
			}
		}
	}
	p.layOut(share)
	return p, nil
}

func (p *ladderPlan) layOut(share float64) {
	add := func(name string, v Variant) { p.rungs = append(p.rungs, plannedRung{name, v}) }
	if p.unmeasured {
		add(plainRung, whole(Unpooled))
		add(pooledRung, whole(Pooled))
	} else {
		add(plainRung, Variant{Unpooled, p.instanced, p.hasLevels, share})
		add(pooledRung, Variant{Pooled, p.instanced, p.hasLevels, share})
		if p.instanced {
			add(instancedRung, Variant{Pooled, false, p.hasLevels, share})
		}
		if p.hasLevels {
			add(levelsRung, Variant{Pooled, false, false, share})
		}
		if share < 1 {
			add(p.rungs[len(p.rungs)-1].name, whole(Pooled))
		}
	}
	if p.hasEntities {
		add(entitiesRung, whole(ECS))
	}
}

func (s *schedule) trial(p *ladderPlan, v Variant) (Run, error) {
	return s.run(Job{Variant: v, Frames: 2, Budget: rungBudget, FrameLimit: frameLimit + p.pooled.FirstDraw}, "trying the ladder", 0, 1)
}

// fitShare returns the share of the objects at which plain g3n's frames are quick enough to repeat.
func (s *schedule) fitShare(p *ladderPlan) (share float64, err error) {
	plain := Variant{Unpooled, p.instanced, true, 1}
	if p.first, err = s.trial(p, plain); err != nil {
		return 0, err
	}
	share, kept := 1, p.first
	for trials := 1; trials < maxTrials && (kept.TooSlow || kept.MsP50 > slowFrameMs); trials++ {
		if plain.Share = share * blindCut; !kept.TooSlow {
			plain.Share = share * quickFrameMs / kept.MsP50
		}
		fewer, err := s.trial(p, plain)
		if err != nil {
			return 0, err
		}
		helped := kept.TooSlow || !fewer.TooSlow && fewer.MsP50 < 0.8*kept.MsP50
		if !helped || fewer.Start.Live >= kept.Start.Live || fewer.Start.Live == 0 {
			break
		}
		share, kept = plain.Share, fewer
	}
	p.unmeasured = kept.TooSlow
	return share, nil
}

// findLevels reports whether levels of detail change what is drawn.
func (s *schedule) findLevels(p *ladderPlan, share float64) (found bool, err error) {
	pooled := p.pooled
	full, err := s.trial(p, Variant{Pooled, false, true, share})
	if err == nil && share < 1 && !full.TooSlow {
		// Rather than build the levels for one more trial, go by the triangles of an object.
		if float64(full.FirstTriangles)*float64(pooled.Start.Live) > 2*float64(pooled.FirstTriangles)*float64(full.Start.Live) {
			return true, nil
		}
		pooled, err = s.trial(p, Variant{Mode: Pooled, Share: share})
	}
	return full.TooSlow || full.FirstTriangles != pooled.FirstTriangles, err
}

// extra returns the rungs that need runs of their own.
func (p *ladderPlan) extra() (variants []Variant) {
	for _, r := range p.rungs {
		if r.Variant != whole(r.Mode) {
			variants = append(variants, r.Variant)
		}
	}
	return variants
}

// runRungs is the ladder's part of a round, whose modes have taken so long. The first decides how
// many there will be.
func (s *schedule) runRungs(round int, modesTook time.Duration, done, total int) error {
	p := s.ladder
	if round >= p.rounds {
		return nil
	}
	variants, start := p.extra(), s.spent
	for turn := range variants {
		v := variants[(round+turn)%len(variants)]
		run, err := s.run(Job{Variant: v, Frames: p.frames, Budget: rungBudget}, "comparing", done, total)
		if err != nil {
			return err
		}
		p.runs[v], p.frames = append(p.runs[v], run), min(p.frames, run.Frames)
	}
	if each := max(s.spent-start, 1); round == 0 && each <= max(ladderLimit/MinRuns, modesTook) {
		p.rounds = max(int(ladderBudget/each), MinRuns)
	}
	return nil
}
