package pool

import (
	"time"

	"github.com/respawn/respawn/pool/internal/demand"
)

const none = -1

type state uint8

const (
	vacant   state = iota // holds no object
	free                  // holds an object that waits to be spawned; if Unpooled, only its place
	entering              // live, and its spawn hooks have not all returned
	live
	leaving // stale, and not yet free
)

type slot struct {
	born       time.Duration
	prev, next int32
	deadline   float32 // in seconds, of a ReleaseAfter at the start of the life; 0 if none
	state      state
	proxy      bool   // for Recommended, its life stands for spawns that were refused
	reused     bool   // its object has had an earlier life
	reason     Reason // while it is leaving
}

// A page holds neighbouring slots. Pages never move, so growing copies nothing.
type page struct {
	lives [pageRows]life // each slot's current life, or its next; apart, as every handle reads it
	slots [pageRows]slot
}

// A hook is one step of the entrance and its counterpart in the exit. Either may be nil.
type hook struct{ spawn, despawn func(Handle) }

// slots is the part of a pool that does not depend on the objects' type, which lets a handle reach
// its pool, and an owner release objects of any other.
//
// The slots that hold objects form one ring: the live ones from oldest to newest, then the free
// ones in the order of their reuse. Spawning, and releasing the oldest, only turn the ring.
type slots struct {
	pages        []*page
	marks        []uint64 // one bit a slot, set while it is live
	size         int      // slots ever claimed
	oldest       int32    // start of the live arc
	nextFree     int32    // start of the free arc; equals oldest when either arc is empty
	active, idle int      // lengths of the two arcs
	total        int      // both arcs and those that are leaving
	limit        int      // the total at which WhenEmpty applies
	vacant       int32    // top of the stack of vacant slots, linked by next
	now          time.Duration

	direct    bool // releasing the oldest has nothing to do but to turn the ring
	indirect  bool // a spawn has more to do than to take a free object: closed, Unpooled or clearing
	closed    bool
	recycling bool // a recycled life is on its way out
	short     bool // a spawn has found the pool too small, so the estimator hears of every exit

	opts     Options
	hooks    []hook
	hide     func(slot int32)
	destroy  func(slot int32)
	onClosed func()       // nil once it has run
	ties     *column[tie] // nil until the first Own
	clearing *clearing    // while a registry empties the pool
	inUse

	counts     Stats
	uncounted  int // spawns that were no demand, less the lives from before the stats were reset
	peakBefore int // usage.peak when the clearing began
	usage      usage
	estimator  *demand.Estimator // nil if the pool has no limit
}

func (s *slots) page(i int32) *page { return s.pages[uint32(i)/pageRows] }

func (s *slots) at(i int32) *slot { return &s.page(i).slots[uint32(i)%pageRows] }

func (s *slots) life(i int32) life { return s.page(i).lives[uint32(i)%pageRows] }

func (s *slots) lasts(l life) bool { return s.life(l.slot()) == l }

func (s *slots) holds(h Handle) bool { return h.pool == s && s.lasts(h.life) }

func (s *slots) handle(i int32) Handle { return Handle{s, s.life(i)} }

func (s *slots) newest() int32 { return s.at(s.nextFree).prev }

// claim returns a vacant slot for a new object.
func (s *slots) claim() int32 {
	s.total++
	if i := s.vacant; i != none {
		s.vacant = s.at(i).next
		return i
	}
	i := int32(s.size)
	if s.size++; i%pageRows == 0 {
		s.pages = append(s.pages, new(page))
	}
	if i%64 == 0 {
		s.marks = append(s.marks, 0)
	}
	s.page(i).lives[i%pageRows] = generation | life(i)
	if s.ties != nil {
		s.ties.reserve(s.size)
	}
	return i
}

// vacate gives up a slot that is not on the ring and holds no object.
func (s *slots) vacate(i int32) {
	*s.at(i) = slot{next: s.vacant}
	s.vacant = i
	s.total--
	s.finishClosing()
}

// occupy starts a life in the next free slot.
func (s *slots) occupy() (life, *slot) {
	i := s.nextFree
	pg, row := s.page(i), uint32(i)%pageRows
	at := &pg.slots[row]
	s.nextFree = at.next
	at.born = s.now
	at.deadline = 0
	at.state = live
	at.proxy = false
	s.marks[uint32(i)/64] |= 1 << (uint32(i) % 64)
	return pg.lives[row], at
}

// countIn is apart from occupy so that the compiler inlines both.
func (s *slots) countIn() {
	s.idle--
	s.active++
	s.counts.Spawned++
	if s.active > s.usage.peak {
		s.usage.peak = s.active
	}
}

// endLife makes every handle, task and timer of the slot's life stale at once.
func (s *slots) endLife(pg *page, i int32, then state) {
	row := uint32(i) % pageRows
	at := &pg.slots[row]
	pg.lives[row] += generation
	at.state = then
	at.reused = true
	s.marks[uint32(i)/64] &^= 1 << (uint32(i) % 64)
	s.active--
}

// unlink takes a slot off the ring. The caller counts it out of its arc.
func (s *slots) unlink(i int32, at *slot) {
	s.at(at.prev).next, s.at(at.next).prev = at.next, at.prev
	if s.oldest == i {
		s.oldest = at.next
	}
	if s.nextFree == i {
		s.nextFree = at.next
	}
}

// linkFree puts a slot on the free arc, to be taken first or last.
func (s *slots) linkFree(i int32, first bool) {
	at := s.at(i)
	at.state = free
	if s.active+s.idle == 0 {
		at.prev, at.next = i, i
	} else {
		at.next = s.oldest
		if first {
			at.next = s.nextFree
		}
		next := s.at(at.next)
		at.prev = next.prev
		s.at(at.prev).next, next.prev = i, i
	}
	if s.idle == 0 || first {
		s.nextFree = i
	}
	if s.active == 0 {
		s.oldest = s.nextFree
	}
	s.idle++
}
