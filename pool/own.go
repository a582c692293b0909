package pool

import "errors"

// A tie links a life to its owner and to the list of lives that it owns.
type tie struct {
	owner      Handle
	first      Handle // the one that it came to own last
	prev, next Handle // others with the same owner
	resume     Handle // during an exit: the owner to go on with

	// For Recommended: how many lives of one pool it would still own had they not been recycled.
	recycledIn *slots
	recycled   int32

	spared bool // while the pool chooses what to recycle: it owns a life that is in use
}

func (h Handle) tie() *tie { return h.pool.ties.at(h.life.slot()) }

// Own makes the end of owner's life end owned's too, unless that has ended before. The two may be
// of different pools. A life has at most one owner: a second call moves it, and the zero Handle as
// the owner sets it free. Lives that own each other end together.
func Own(owner, owned Handle) error {
	if !owned.Alive() || (owner != Handle{} && !owner.Alive()) {
		return ErrStale
	}
	if owner == owned {
		return errors.New("pool: an object cannot own itself")
	}
	owned.pool.needTies()
	t := owned.tie()
	t.cut()
	if owner.pool == nil {
		return nil
	}
	owner.pool.needTies()
	t.owner, t.next = owner, owner.tie().first
	if t.next.pool != nil {
		t.next.tie().prev = owned
	}
	owner.tie().first = owned
	return nil
}

func (s *slots) needTies() {
	if s.ties == nil {
		s.ties = new(column[tie])
		s.ties.reserve(s.size)
		s.direct = false
	}
}

func (t *tie) noteRecycled(in *slots) {
	if t.owner.Alive() {
		if owner := t.owner.tie(); owner.recycledIn == nil || owner.recycledIn == in {
			owner.recycledIn = in
			owner.recycled++
		}
	}
}

// end is a tie's part in the end of its life.
func (t *tie) end() {
	if in := t.recycledIn; in != nil {
		if in.short {
			in.estimator.ReleasedLate(int(t.recycled))
		}
		t.recycledIn, t.recycled = nil, 0
	}
	t.cut()
}

// cut takes a life off its owner's list.
func (t *tie) cut() {
	switch {
	case t.owner.pool == nil:
		return
	case t.prev.pool != nil:
		t.prev.tie().next = t.next
	default:
		t.owner.tie().first = t.next
	}
	if t.next.pool != nil {
		t.next.tie().prev = t.prev
	}
	t.owner, t.prev, t.next = Handle{}, Handle{}, Handle{}
}
