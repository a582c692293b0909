package simplify

import (
	"context"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

const (
	leastSize = 4 // that is measured; below it a block holds the whole object, and the error grows little more
	tinySize  = 2 // below it, the mean colour and the covered area are all that shows

	coverageTolerance = 0.04
)

// tolerance returns the error that a crowd of objects of a size may have. A like picture has at most 0.2.
// Large objects get less, since the eye sees a patch of one change.
func tolerance(size float32) float32 {
	const most, upTo, power = 0.175, 16, -0.25
	return most * exp2(power*log2(max(size/upTo, 1)))
}

// A trial is the comparison of one mesh with a reference.
type trial struct {
	*workspace
	reference *reference
	mesh      *trimesh.Mesh
	doubt     float32 // the factor by which other views may show more error

	compared        *reference // the filtering of which the workspace holds the spots
	coverage, shift float32    // against that one
}

func (t *trial) compareWith(ctx context.Context, r *reference) {
	if r == t.compared {
		return
	}
	if t.compared == nil || slices.ContainsFunc(t.mesh.Materials, trimesh.Material.Textured) {
		t.draw(ctx, r, t.mesh)
	}
	t.compared = r
	t.coverage, t.shift = t.findSpots(r)
}

// A reading is how a mesh compares at one size.
type reading struct {
	size     float32
	excess   float32 // the octaves by which the error is over the tolerance
	coverage float32 // a cut-out covers more at one size than at another
}

func (t *trial) read(ctx context.Context, size float32) reading {
	t.compareWith(ctx, t.reference.filteredFor(size))
	return reading{size, log2(max(t.doubt*t.crowdError(t.reference, size)/tolerance(size), 1e-3)), t.coverage}
}

func (r reading) alike() bool { return r.excess <= 0 && trimesh.Abs(r.coverage-1) <= coverageTolerance }

// boundary returns the size between two readings at which the mesh ceases to be alike.
func boundary(alike, unlike reading) float32 {
	for range 6 {
		middle := reading{trimesh.Sqrt(alike.size * unlike.size), (alike.excess + unlike.excess) / 2, (alike.coverage + unlike.coverage) / 2}
		if middle.alike() {
			alike = middle
		} else {
			unlike = middle
		}
	}
	return alike.size
}

// sizes returns the range of sizes in which the mesh is alike, or zeros, from readings up to most.
// It also returns the excess at leastSize.
func (t *trial) sizes(ctx context.Context, most float32) (from, to, excess float32) {
	low := t.read(ctx, leastSize)
	for excess = low.excess; !low.alike(); {
		if low.size >= most {
			return 0, 0, excess
		}
		next := t.read(ctx, 2*low.size)
		from, low = boundary(next, low), next
	}
	var above reading
	for size := most; ; size /= 2 {
		high := low
		if size > low.size {
			high = t.read(ctx, size)
		}
		switch {
		case !high.alike():
			above = high
		case size < most:
			return from, boundary(high, above), excess
		default:
			// In larger pictures, blocks would hide less of the error, and the tolerance would fall.
			const growth = 0.7 // octaves of excess in one of size
			return from, size * exp2(-high.excess/growth), excess
		}
	}
}

func (w *workspace) newTrial(r *reference, level Level) *trial {
	t := &trial{workspace: w, reference: r, mesh: level.Mesh, doubt: 1}
	if level.Baked { // its colours were fitted to these very pixels
		t.doubt += float32(len(level.Triangles)) / float32(r.covered+1)
	}
	return t
}

// measure scales a level to cover as much as the full mesh, and finds the sizes at which it is alike,
// from readings up to most.
func (w *workspace) measure(ctx context.Context, r *reference, level Level, most float32) *candidate {
	t := w.newTrial(r, level)
	t.compareWith(ctx, r)
	if off := trimesh.Abs(t.coverage - 1); off > 0.012 && off < 0.25 { // more than noise, and less than a lost part
		level.Mesh = enlarged(level.Mesh, 1/t.coverage)
		t = w.newTrial(r, level)
		t.compareWith(ctx, r)
	}
	c := &candidate{Level: level}
	if !(trimesh.Abs(t.coverage-1) <= coverageTolerance*3/4) {
		return c
	}
	limit := 1 / (4 * t.shift) // the outline's greatest shift, about four times its mean, stays within a pixel
	c.least, c.Size, c.excess = t.sizes(ctx, most)
	if c.Size = min(c.Size, limit); c.Size <= max(c.least, tinySize) {
		// It is never alike, but serves where that cannot be seen: the worse it is, the later.
		c.least, c.Size = 0, tinySize*exp2(-max(c.excess, 0)/2)
	}
	return c
}

func log2(v float32) float32 { return float32(math.Log2(float64(v))) }
func exp2(v float32) float32 { return float32(math.Exp2(float64(v))) }
