package rigid

import (
	"math"
	"math/bits"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// grid finds the bodies whose bounds overlap. It cuts space into tubes that run along x and lists
// each body in every tube that it crosses. The lists inherit the body list's order, so the neighbours
// of a body come right after it.
//
// The grid is built anew for each step, so a released body leaves nothing in it. It repeats in y
// and z, so it covers any world.
type grid struct {
	perMetre float32 // tubes
	shift    int     // there are 1<<shift tubes each way before it repeats

	spans   []span  // by rank
	ends    []int32 // by tube: where its entries end
	entries []entry // by tube, then rank
	places  []int32 // by rank, then tube: where the entry is
}

// span is the tubes that a body crosses.
type span struct {
	y, z, ny, nz int32
	places       int32 // its first index in grid.places
}

type entry struct {
	bounds
	rank int32
}

// sideShift gives n bodies about n tubes.
func sideShift(n int) int { return bits.Len(uint(n)) / 2 }

// entriesPerBody is the most, on average, that the width of the tubes allows.
const entriesPerBody = 6

func (g *grid) reserve(n int) {
	reserve(&g.spans, n)
	reserve(&g.ends, 1<<(2*sideShift(n)))
	reserve(&g.entries, entriesPerBody*n)
	reserve(&g.places, entriesPerBody*n)
}

// build lists the bodies with these bounds, by rank.
func (g *grid) build(all []bounds) {
	g.perMetre, g.shift = 1/tubeWidth(all[groundRank+1:]), sideShift(len(all))
	resize(&g.spans, len(all))
	resize(&g.ends, 1<<(2*g.shift))
	clear(g.ends)

	var total int32
	for rank := groundRank + 1; rank < len(all); rank++ {
		b, s := &all[rank], &g.spans[rank]
		s.y, s.ny = g.cross(b.lo.Y, b.hi.Y)
		s.z, s.nz = g.cross(b.lo.Z, b.hi.Z)
		s.places = total
		for y := range s.ny {
			for z := range s.nz {
				g.ends[g.tube(s.y+y, s.z+z)]++
			}
		}
		total += s.ny * s.nz
	}
	startsFromCounts(g.ends)
	resize(&g.entries, int(total))
	g.places = g.places[:0]
	for rank := groundRank + 1; rank < len(all); rank++ {
		s := &g.spans[rank]
		for y := range s.ny {
			for z := range s.nz {
				at := &g.ends[g.tube(s.y+y, s.z+z)]
				e := &g.entries[*at]
				e.bounds, e.rank = all[rank], int32(rank)
				g.places = append(g.places, *at)
				*at++
			}
		}
	}
}

// tubeWidth is a few times the usual body. Going by the mean square keeps the number of entries in
// proportion to the number of bodies, however large some of them are.
func tubeWidth(all []bounds) float32 {
	sum := 1e-12
	for i := range all {
		size := all[i].hi.Sub(all[i].lo)
		sum += float64(size.Y*size.Y + size.Z*size.Z)
	}
	return float32(3 * math.Sqrt(sum/float64(2*len(all)+1)))
}

// cell numbers the tubes along one axis. The offset keeps the ground off a border.
func (g *grid) cell(x float32) int64 { return int64(math.Floor(float64(x*g.perMetre + 0.125))) }

// cross returns the first tube that an interval crosses along one axis, and how many it does.
func (g *grid) cross(lo, hi float32) (first, n int32) {
	from := g.cell(lo)
	return int32(from), int32(min(g.cell(hi)-from+1, 1<<g.shift))
}

func (g *grid) tube(y, z int32) int32 {
	mask := int32(1)<<(g.shift&31) - 1
	return (y&mask)<<(g.shift&31) | z&mask
}

// appendNeighbours appends the ranks above the given one whose bounds overlap its own.
func (g *grid) appendNeighbours(found []int32, rank int32) []int32 {
	s := &g.spans[rank]
	places := g.places[s.places:]
	for y := range s.ny {
		for z := range s.nz {
			tube, at := g.tube(s.y+y, s.z+z), places[y*s.nz+z]
			lo, hi := g.entries[at].lo, g.entries[at].hi
			later := g.entries[at+1 : g.ends[tube]]
			first, n := len(found), len(found)
			resize(&found, n+len(later))
			for i := 0; i < len(later) && later[i].lo.X <= hi.X; i++ {
				// One sign bit stands for four comparisons that no processor could predict.
				e := &later[i]
				found[n] = e.rank
				n += 1 ^ (vec.Negative(hi.Y-e.lo.Y) | vec.Negative(e.hi.Y-lo.Y) | vec.Negative(hi.Z-e.lo.Z) | vec.Negative(e.hi.Z-lo.Z))
			}
			// Two bodies may share several tubes. They meet in the one where their overlap begins.
			found = found[:first]
			for _, other := range found[first:n] {
				if t := &g.spans[other]; tube == g.tube(s.y+max(t.y-s.y, 0), s.z+max(t.z-s.z, 0)) {
					found = append(found, other)
				}
			}
		}
	}
	return found
}
