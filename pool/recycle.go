package pool

import (
	"iter"
	"slices"
)

// inUse knows the lives whose objects the pool has handed to code that is still running. Such a life
// is not recycled, and if it ends otherwise, its slot waits for that code to return.
type inUse struct {
	running  life     // of the task, timer or ReleaseWhen test; 0 if none
	cursors  []cursor // iterations under way
	entering []life   // whose spawn hooks are running
	waiting  []life   // through the exit, but still in use
	onUse    func(slot int, spawning bool)
}

// lent reports whether a task, timer, test or loop body has the object of l.
func (u *inUse) lent(l life) bool {
	for c := range u.cursors {
		if u.cursors[c].current == l {
			return true
		}
	}
	return u.running == l
}

// used ranges over the lives in use, some of which may have ended.
func (u *inUse) used() iter.Seq[life] {
	return func(yield func(life) bool) {
		more := yield(u.running)
		for c := range u.cursors {
			more = more && yield(u.cursors[c].current)
		}
		for _, l := range u.entering {
			more = more && yield(l)
		}
	}
}

// OnUse sets the one function that is told of a slot before its object goes to a task, timer, test or
// body of [Pool.All], and before it is reset for a spawn. With [Pool.InUse], it lets an index follow the
// objects that may change. The queries of package scene set it on their own pools.
func (p *Pool[T]) OnUse(fn func(slot int, spawning bool)) { p.onUse, p.plain = fn, false }

// InUse ranges over the slots of the live objects that such code, or a spawn, has at this moment.
func (p *Pool[T]) InUse() iter.Seq[int] {
	return func(yield func(int) bool) {
		for l := range p.used() {
			if l != 0 && p.lasts(l) && !yield(int(l.slot())) {
				return
			}
		}
	}
}

// beginRun comes before each task, timer and test.
func (u *inUse) beginRun(l life) {
	if u.running = l; u.onUse != nil {
		u.onUse(int(l.slot()), false)
	}
}

// endRun follows each task, timer and test.
func (s *slots) endRun() {
	if s.running = 0; len(s.waiting) > 0 {
		s.freeUnused()
	}
}

// freeUnused frees the waiting slots that are no longer in use, or all once the pool has closed.
func (s *slots) freeUnused() {
	for more := len(s.waiting) > 0; more; {
		more = s.freeWaiting(func(l life) bool { return s.closed || !s.lent(l) })
	}
}

// freeReleased frees a slot that is still in use, as a spawn's last resort. It takes only one whose
// life the program ended by a call of its own, and so knows that the object is no longer its.
func (s *slots) freeReleased() bool {
	return s.freeWaiting(func(l life) bool {
		first := s.at(l.slot()).reason &^ byOwner
		return first == Released || first == Cleared
	})
}

// freeWaiting frees the first waiting slot that may go, if there is one.
func (s *slots) freeWaiting(may func(life) bool) bool {
	k := slices.IndexFunc(s.waiting, may)
	if k < 0 {
		return false
	}
	i := s.waiting[k].slot()
	s.waiting = slices.Delete(s.waiting, k, k+1)
	s.free(i)
	return true
}

// Recycle releases now the objects that the next n spawns would recycle, so that a burst can be
// timed, or its despawn hooks run, apart from the spawning. Under other policies it does nothing.
func (p *Pool[T]) Recycle(n int) {
	for range min(max(n, 0)-(p.limit-p.active), p.active) {
		if !p.recycleQuickly() && !p.recycle() {
			return
		}
	}
}

// recycleQuickly is recycle for a full pool that has done so before, where that only turns the ring.
func (s *slots) recycleQuickly() bool {
	if s.counts.Recycled == 0 || s.total < s.limit || s.active == 0 || s.clearing != nil {
		return false
	}
	i := s.oldest
	pg := s.page(i)
	if !s.canTurn(pg, i) {
		return false
	}
	s.counts.Recycled++
	s.estimator.Recycled(s.describe(&pg.slots[uint32(i)%pageRows]), s.active)
	s.turn(pg, i)
	return true
}

// recycle ends the oldest life that is not in use, and reports whether there was one. The hooks of
// that life cannot recycle another: if each spawned, one spawn would empty the pool.
func (s *slots) recycle() bool {
	if s.opts.WhenEmpty != RecycleOldest || s.recycling {
		return false
	}
	i := s.oldestUnused()
	if i == none {
		return false
	}
	why := Recycled
	if s.clearing != nil {
		why = s.clearing.reason
	} else {
		s.noteRecycled(i)
	}
	s.recycling = true
	defer func() { s.recycling = false }()
	s.release(i, why)
	return true
}

func (s *slots) oldestUnused() int32 {
	if s.active == 0 {
		return none
	}
	if s.ties != nil {
		s.spareOwners(true)
		defer s.spareOwners(false)
	}
	i := s.oldest
	for range s.active {
		at := s.at(i)
		if at.state == live && !s.lent(s.life(i)) && (s.ties == nil || !s.ties.at(i).spared) {
			return i
		}
		i = at.next
	}
	return none
}

// spareOwners marks or unmarks the lives whose end would end one of this pool that is in use.
func (s *slots) spareOwners(spared bool) {
	for l := range s.used() {
		if !s.lasts(l) {
			continue
		}
		for h := s.ties.at(l.slot()).owner; h.pool != nil && h.tie().spared != spared; h = h.tie().owner {
			h.tie().spared = spared
		}
	}
}
