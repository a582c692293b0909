package pool

import "time"

const none = -1

type state uint8

const (
	vacant   state = iota // holds no object
	free                  // holds an object that waits to be spawned
	entering              // live, and its spawn hooks have not all returned
	live
	leaving // stale, and on its way through the exit
)

type slot struct {
	life       life // the current life, or the next one while the slot is not live
	born       time.Duration
	prev, next int32
	state      state
	reused     bool // its object has had an earlier life
}

// A hook is one step of the entrance and its counterpart in the exit. Either may be nil.
type hook struct{ spawn, despawn func(Handle) }

// slots is the part of a pool that does not depend on the objects' type, which lets a handle reach
// its pool, and an owner release objects of any other.
//
// The slots that hold objects form one ring: the live ones from oldest to newest, then the free
// ones in the order of their reuse. Spawning, and releasing the oldest, only turn the ring.
type slots struct {
	table        []slot
	marks        []uint64 // one bit a slot, set while it is live
	oldest       int32    // start of the live arc
	nextFree     int32    // start of the free arc; equals oldest when either arc is empty
	active, idle int      // lengths of the two arcs
	total        int      // objects that exist: both arcs and those that are leaving
	vacant       int32    // top of the stack of vacant slots, linked by next
	now          time.Duration

	direct     bool // releasing the oldest has nothing to do but to turn the ring
	closed     bool
	opts       Options
	hooks      []hook
	hide       func(slot int32)
	destroy    func(slot int32)
	onClosed   func()   // nil once it has run
	destroying int      // calls of destroy under way
	ties       []tie    // by slot; nil until the first Own
	cursors    []cursor // iterations under way

	counts Stats
	demand demand
}

func (s *slots) lasts(l life) bool { return s.table[l.slot()].life == l }

func (s *slots) holds(h Handle) bool { return h.pool == s && s.lasts(h.life) }

func (s *slots) handle(i int32) Handle { return Handle{s, s.table[i].life} }

// claim returns a vacant slot for a new object.
func (s *slots) claim() int32 {
	s.total++
	s.counts.Created++
	if i := s.vacant; i != none {
		s.vacant = s.table[i].next
		return i
	}
	i := int32(len(s.table))
	s.table = append(s.table, slot{life: generation | life(i)})
	if i%64 == 0 {
		s.marks = append(s.marks, 0)
	}
	if s.ties != nil {
		s.ties = append(s.ties, tie{})
	}
	return i
}

// vacate destroys the object of a slot that is not on the ring.
func (s *slots) vacate(i int32) {
	at := &s.table[i]
	*at = slot{life: at.life, next: s.vacant}
	s.vacant = i
	s.total--
	s.destroying++
	defer func() {
		s.destroying--
		s.finishClosing()
	}()
	s.destroy(i)
}

// occupy starts a life in the next free slot.
func (s *slots) occupy() Handle {
	i := s.nextFree
	at := &s.table[i]
	s.nextFree = at.next
	at.born, at.state = s.now, live
	s.marks[uint32(i)/64] |= 1 << (uint32(i) % 64)
	s.idle--
	s.active++
	s.counts.Spawned++
	if s.active > s.demand.peak {
		s.demand.peak = s.active
	}
	return Handle{s, at.life}
}

// endLife makes every handle, task and timer of the slot's life stale at once.
func (s *slots) endLife(i int32, at *slot, then state) {
	at.life += generation
	at.state, at.reused = then, true
	s.marks[uint32(i)/64] &^= 1 << (uint32(i) % 64)
	s.active--
}

// unlink takes a slot off the ring. The caller counts it out of its arc.
func (s *slots) unlink(i int32) {
	prev, next := s.table[i].prev, s.table[i].next
	s.table[prev].next, s.table[next].prev = next, prev
	if s.oldest == i {
		s.oldest = next
	}
	if s.nextFree == i {
		s.nextFree = next
	}
}

// linkFree puts a slot on the free arc, at the end that the reuse order asks for.
func (s *slots) linkFree(i int32) {
	at := &s.table[i]
	at.state = free
	if s.active+s.idle == 0 {
		at.prev, at.next = i, i
	} else {
		at.next = s.oldest
		if s.opts.Order == LIFO {
			at.next = s.nextFree
		}
		at.prev = s.table[at.next].prev
		s.table[at.prev].next, s.table[at.next].prev = i, i
	}
	if s.idle == 0 || s.opts.Order == LIFO {
		s.nextFree = i
	}
	if s.active == 0 {
		s.oldest = s.nextFree
	}
	s.idle++
}
