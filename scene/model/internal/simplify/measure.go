package simplify

import (
	"context"
	"math"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

const (
	leastSize = 4 // that is measured
	tinySize  = 3 // below it, the mean colour and the covered area are all that shows

	coverageTolerance = 0.04
)

// tolerance returns the error that a crowd of objects of a size may have. A like picture has at most 0.2.
// Large objects get less, since the eye sees a patch of one change.
func tolerance(size float32) float32 {
	const most, upTo, power = 0.18, 16, -0.1
	return most * exp2(power*log2(max(size/upTo, 1)))
}

// A trial is the comparison of one mesh with a reference.
type trial struct {
	*workspace
	reference *reference
	redraw    func(*reference) // makes the workspace's drawings
	doubt     float32          // the share by which other views may show more error

	drawn *reference // the filtering for which they were last made
}

// newTrial returns the trial of any mesh, which it lights by the pixel.
func (w *workspace) newTrial(ctx context.Context, r *reference, m *trimesh.Mesh) *trial {
	return &trial{workspace: w, reference: r, redraw: func(r *reference) { w.draw(ctx, r, m) }}
}

// A reading is how a mesh compares at one size.
type reading struct {
	comparison
	size   float32
	excess float32 // the octaves by which the error is over the tolerance
}

func (t *trial) read(size float32) reading {
	if r := t.reference.filteredFor(size); r != t.drawn {
		t.drawn = r
		t.redraw(r)
	}
	c := t.compare(t.drawn, size)
	return reading{c, size, log2(max((1+t.doubt)*c.error/tolerance(size), 1e-3))}
}

// alike also asks for the coverage, which for a cut-out changes with the size.
func (r reading) alike() bool { return r.excess <= 0 && trimesh.Abs(r.coverage-1) <= coverageTolerance }

// boundary returns the size between two readings at which the mesh ceases to be alike.
func boundary(alike, unlike reading) float32 {
	for range 6 {
		middle := reading{size: trimesh.Sqrt(alike.size * unlike.size), excess: (alike.excess + unlike.excess) / 2}
		if middle.coverage = (alike.coverage + unlike.coverage) / 2; middle.alike() {
			alike = middle
		} else {
			unlike = middle
		}
	}
	return alike.size
}

// sizes returns the range of sizes in which the mesh is alike, or zeros, from readings from least up to most.
// It also returns the first reading.
func (t *trial) sizes(least, most float32) (from, to float32, first reading) {
	first = t.read(least)
	last := first
	for !last.alike() {
		// Aliasing, which no level follows, counts for less as objects grow.
		const hopeless = 0.5
		if last.size >= most || last.excess > hopeless || last.excess > first.excess+0.1 {
			return 0, 0, first
		}
		next := t.read(2 * last.size)
		from, last = boundary(next, last), next
	}
	limit := 1 / (4 * first.shift) // the outline's greatest shift, about four times its mean, stays within a pixel
	for last.size < min(most, limit) {
		next := t.read(2 * last.size)
		if !next.alike() {
			return from, min(boundary(last, next), limit), first
		}
		last = next
	}
	if trimesh.Abs(last.coverage-first.coverage) > coverageNoise { // a cut-out, whose area goes on changing
		limit = min(limit, last.size)
	}
	// In larger pictures, blocks would hide less of the error, and the tolerance would fall.
	const growth = 0.7 // octaves of excess in one of size
	return from, min(last.size*exp2(-last.excess/growth), limit), first
}

func log2(v float32) float32 { return float32(math.Log2(float64(v))) }
func exp2(v float32) float32 { return float32(math.Exp2(float64(v))) }
