package scene

import (
	"math"
	"time"
	"unsafe"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/graph"
	"github.com/respawn/respawn/scene/internal/spatial"
)

// Nothing tells a pool of a write through a pointer, so it goes by the pointers that it hands out. After an Update
// or a frame, when any object may have moved, a few queries each read and scan them all. The next sorts them into
// the index, and from then on a query reads only the objects that someone has had in hand.
const (
	scansBeforeSorting = 4
	// A pointer is followed over as many queries, since none is noted until a pool is first asked.
	pointerQueries = scansBeforeSorting + 1
	alwaysScanned  = 64 // objects
	sortCost       = 12 // for each object, in objects that a query looks at in vain
)

// moves is what a pool notes for its queries. It stays empty until the first.
type moves struct {
	watchlist spatial.Watchlist
	sorted    bool // the index holds every object, but for those on the watchlist
	scans     int
}

// lend notes that a pointer to an object is handed out. Several goroutines may call it, and touch, at once.
func (m *moves) lend(slot int) { m.watchlist.Add(slot, pointerQueries) }

// touch notes that an object may move before the next query.
func (m *moves) touch(slot int) {
	if m.sorted {
		m.watchlist.Add(slot, 1)
	}
}

// touchAll notes that any object may have moved.
func (m *moves) touchAll() { m.sorted, m.scans = false, 0 }

// A locator is a pool as its queries see it.
type locator interface {
	// locate appends the objects of a span, in the space of the world.
	locate(s pool.Span, items []spatial.Item) []spatial.Item
	// placement sets world to an object's matrix, and reports whether it is visible.
	placement(slot int, world *math32.Matrix4) bool
	// catchUp runs before each query, and touches what else the kind of pool knows to have moved.
	catchUp()
}

type queries struct {
	locator locator
	index   spatial.Index
	asked   bool
	at      time.Duration // on the pool's clock, of the last query
	waste   int           // since the index was sorted
	space   poolSpace

	frozen    bool // by WithSnapshot
	snapshots []snapshot

	item   [1]spatial.Item // here because what is passed to an interface escapes to the heap
	matrix math32.Matrix4
}

// A poolSpace takes a pool's objects to the world.
type poolSpace struct {
	world                math32.Matrix4
	visible, transformed bool
}

// carry takes items from the pool's space to the world's.
func (s *poolSpace) carry(items []spatial.Item) {
	if s.transformed {
		scale := stretch(&s.world)
		for i := range items {
			items[i].Position.ApplyMatrix4(&s.world)
			items[i].Scale *= scale
		}
	}
}

// place sets world to the matrix of an object in the pool, and reports whether that can be seen.
func (s *poolSpace) place(t *Transform, world *math32.Matrix4) bool {
	if world.Compose(&t.Position, &t.Rotation, &t.Scale); s.transformed {
		world.MultiplyMatrices(&s.world, world)
	}
	return s.visible
}

func translation(m *math32.Matrix4) math32.Vector3 {
	return math32.Vector3{X: m[12], Y: m[13], Z: m[14]}
}

// stretch bounds how much longer a matrix makes any vector, by Gershgorin's theorem. It is exact if there is no shear.
func stretch(m *math32.Matrix4) float32 {
	dot := func(a, b int) float32 { return math32.Abs(m[a]*m[b] + m[a+1]*m[b+1] + m[a+2]*m[b+2]) }
	xy, xz, yz := dot(0, 4), dot(0, 8), dot(4, 8)
	return math32.Sqrt(max(dot(0, 0)+xy+xz, dot(4, 4)+xy+yz, dot(8, 8)+xz+yz))
}

// largest returns the greatest magnitude in a scale. The bits of magnitudes are in their order, and quicker to compare.
func largest(scale *math32.Vector3) float32 {
	return math.Float32frombits(max(math.Float32bits(scale.X)<<1, math.Float32bits(scale.Y)<<1, math.Float32bits(scale.Z)<<1) >> 1)
}

// sameBits compares quickly, and takes a NaN to equal itself.
func sameBits[E Entity | float32](a, b []E) bool {
	bytes := func(s []E) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
	}
	return bytes(a) == bytes(b)
}

// currentIndex returns the index, with the objects where they are now.
func (p *modelPool[T]) currentIndex() *spatial.Index {
	q, m := &p.queries, &p.moves
	if q.frozen {
		return &q.index
	}
	q.locator.catchUp()
	if !q.asked {
		q.asked = true
		p.objects.OnUse(func(slot int, spawning bool) {
			if spawning {
				m.watchlist.Reserve(p.objects.Slots())
				m.lend(slot)
			} else {
				m.touch(slot)
			}
		})
	}
	q.index.Reserve(p.objects.Slots())
	m.watchlist.Reserve(p.objects.Slots())

	q.space.visible, q.space.transformed = graph.Placement(&p.Node, &q.matrix)
	if now := p.objects.Now(); now != q.at || !sameBits(q.matrix[:], q.space.world[:]) {
		q.at, q.space.world = now, q.matrix
		m.touchAll()
	}

	live, due := p.objects.Len(), m.watchlist.Next()
	if m.sorted && len(due) > live/2 {
		m.touchAll()
	}
	switch {
	case m.sorted && q.waste <= sortCost*live:
		for _, slot := range due {
			p.reindex(int(slot))
		}
		q.waste += q.index.Waste(live)
	case m.sorted || m.scans >= scansBeforeSorting && live > alwaysScanned:
		p.sortIndex()
	default:
		m.scans++
		q.index.Fill(p.locateAll)
	}
	for slot := range p.objects.InUse() { // its task or loop body may move it after this query
		m.touch(slot)
	}
	return &q.index
}

func (p *modelPool[T]) sortIndex() {
	p.moves.sorted, p.queries.waste = true, 0
	p.queries.index.Fill(p.locateAll)
	p.queries.index.Sort()
}

func (p *modelPool[T]) locateAll(items []spatial.Item) []spatial.Item {
	for span := range p.objects.Spans() {
		items = p.queries.locator.locate(span, items)
	}
	return items
}

func (p *modelPool[T]) reindex(slot int) {
	if q := &p.queries; p.objects.HandleAt(slot) != (pool.Handle{}) {
		q.index.Move(&q.locator.locate(spanOf(slot), q.item[:0])[0])
	}
}

// dropIndex frees the memory of a closed pool's queries.
func (p *modelPool[T]) dropIndex() {
	p.queries.index, p.queries.snapshots, p.moves = spatial.Index{}, nil, moves{}
}
