package reskin

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/nearest"
)

// pairing is a level, and where it and the source are nearest to each other's samples at rest.
type pairing struct {
	level                 *surface
	restError             float64
	fromSource, fromLevel []match
}

type match struct {
	nearest.Point
	distance float64
}

func (s *source) pair(level *surface, restError float64) *pairing {
	p := &pairing{level: level, restError: restError}
	if level.tree != nil {
		p.fromSource, p.fromLevel = matches(&s.surface, level), matches(level, &s.surface)
	}
	return p
}

func matches(from, to *surface) []match {
	all, last := make([]match, len(from.samples)), match{Point: to.tree.Any()}
	for i, sample := range from.samples {
		last.Point, last.distance = to.tree.Find(from.tree.At(sample), last.Point, nil)
		all[i] = last
	}
	return all
}

// errorsInPoses returns each level's error in the pose that suits it least.
func (s *source) errorsInPoses(ctx context.Context, pairs []*pairing) []float64 {
	worst := make([]float64, len(pairs))
	for i, p := range pairs {
		worst[i] = p.restError
	}
	var lock sync.Mutex // a larger error only spares work, so the order of the poses does not matter
	raise := func(level int, to float64) float64 {
		lock.Lock()
		defer lock.Unlock()
		worst[level] = max(worst[level], to)
		return worst[level]
	}
	each(ctx, len(s.poses), func() func(int) {
		model, levels := posed{surface: &s.surface}, make([]posed, len(pairs))
		return func(k int) {
			model.setPose(s.poses[k])
			for i, p := range pairs {
				levels[i].surface = p.level
				levels[i].setPose(s.poses[k])
				lost := straying(&model, &levels[i], p.fromSource, raise(i, 0))
				raise(i, straying(&levels[i], &model, p.fromLevel, lost))
			}
		}
	})
	return worst
}

// straying returns the size of a pixel, from least up, at which no more than about one pixel of a surface
// is a pixel farther from another than it was at rest.
func straying(from, to *posed, matches []match, least float64) float64 {
	const (
		seen  = 0.25 // of a surface's area, on average
		noise = 2    // samples that may stray for nothing, since some lie inside the model
	)
	// pixel returns the size of one that the given number of samples would fill.
	pixel := func(samples int) float64 {
		return math.Sqrt(seen * from.area * float64(max(samples-noise, 0)) / float64(len(matches)))
	}
	var suspects []int // those that have left their match, though they may be near another place now
	for i, m := range matches {
		if from.at(from.samples[i]).Sub(to.at(m.Point)).Length()-m.distance > least {
			suspects = append(suspects, i)
		}
	}
	var gaps []float64
	for k, i := range suspects {
		if pixel(len(gaps)+len(suspects)-k) <= least {
			return least
		}
		if point, m := from.at(from.samples[i]), matches[i]; !to.whole().Within(point, m.Point, m.distance+least) {
			_, distance := to.whole().Find(point, m.Point, nil)
			gaps = append(gaps, distance-m.distance)
		}
	}
	slices.Sort(gaps)
	for i, gap := range gaps {
		least = max(least, min(gap, pixel(len(gaps)-i)))
	}
	return least
}
