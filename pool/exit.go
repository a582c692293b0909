package pool

// Release ends the life that h names. It returns [ErrStale] if that life is over already.
func (p *Pool[T]) Release(h Handle) error { return p.end(h) }

// end is Release, in one call where that only turns the ring.
func (s *slots) end(h Handle) error {
	if i := h.life.slot(); h.pool == s && !s.short {
		if pg := s.page(i); pg.lives[uint32(i)%pageRows] == h.life && s.canTurn(pg, i) {
			s.turn(pg, i)
			return nil
		}
	}
	return s.endAny(h)
}

func (s *slots) endAny(h Handle) error {
	if s.holds(h) {
		s.release(h.life.slot(), Released)
		return nil
	}
	if h.pool == s && s.short {
		s.estimator.ReleasedLate(1)
	}
	return ErrStale
}

// ReleaseAll ends every life, oldest first, even if hooks panic. Objects that hooks spawn meanwhile
// stay; [Registry.ReleaseAll] ends those too.
func (p *Pool[T]) ReleaseAll() {
	if p.clearing != nil {
		p.releaseAll(p.clearing.reason)
		return
	}
	if p.short && p.active > 0 {
		p.estimator.ReleasedAll()
	}
	p.releaseAll(Cleared)
}

func (s *slots) releaseAll(why Reason) {
	if s.short {
		s.estimator.Emptied(s.asked())
	}
	for s.active > 0 && s.canTurn(s.page(s.oldest), s.oldest) {
		s.release(s.oldest, why)
	}
	if s.active == 0 {
		return
	}
	c := s.beginWalk()
	defer s.endWalk(c)
	despitePanics(func() {
		for i := s.step(c); i != none; i = s.step(c) {
			if s.clearing != nil {
				s.clearing.release(s.handle(i))
			} else {
				s.release(i, why)
			}
		}
	})
}

// canTurn reports whether the exit of a live slot comes to no more than turning the ring.
func (s *slots) canTurn(pg *page, i int32) bool {
	return i == s.oldest && s.direct && pg.slots[uint32(i)%pageRows].state == live && len(s.cursors) == 0 && s.running == 0
}

func (s *slots) turn(pg *page, i int32) {
	s.oldest = pg.slots[uint32(i)%pageRows].next
	s.idle++
	s.endLife(pg, i, free)
}

// release ends the life of a live slot.
func (s *slots) release(i int32, why Reason) {
	if pg := s.page(i); s.canTurn(pg, i) {
		s.noteEnd(&pg.slots[uint32(i)%pageRows], why)
		s.turn(pg, i)
	} else if h := s.handle(i); s.retire(i, why) {
		exit(h)
	}
}

// retire makes a live slot stale and reports whether its exit can go ahead. That of an object whose
// spawn hooks are running must wait for them, so that each hook runs once a life and in order.
func (s *slots) retire(i int32, why Reason) bool {
	pg := s.page(i)
	at := &pg.slots[uint32(i)%pageRows]
	ready := at.state == live
	for c := range s.cursors {
		s.cursors[c].skip(i, at)
	}
	s.noteEnd(at, why)
	s.unlink(i, at)
	s.endLife(pg, i, leaving)
	at.reason = why
	if s.ties != nil {
		s.ties.at(i).end()
	}
	return ready
}

// exit is the one exit: it takes a retired life, and all that it owns, back to their pools.
func exit(h Handle) {
	if h.pool.ties == nil || h.tie().first.pool == nil {
		h.pool.finish(h, len(h.pool.hooks))
	} else {
		exitWithOwned(h)
	}
}

// exitWithOwned follows the ties instead of recursing, so ownership can be as deep as the pools are
// large.
func exitWithOwned(h Handle) {
	why := h.pool.at(h.life.slot()).reason | byOwner
	despitePanics(func() {
		for h.pool != nil {
			t := h.tie()
			if owned := t.first; owned.pool != nil {
				if owned.pool.retire(owned.life.slot(), why) {
					owned.tie().resume = h
					h = owned
				}
				continue
			}
			done := h
			h, t.resume = t.resume, Handle{}
			done.pool.finish(done, len(done.pool.hooks))
		}
	})
}

// finish runs the first n despawn hooks, last first, then hides the object and frees its slot.
// It does all of that even if a hook panics.
func (s *slots) finish(h Handle, n int) {
	hidden := s.hide == nil
	defer func() {
		switch {
		case n > 0 || !hidden:
			s.finish(h, n)
		case !s.closed && s.lent(h.life):
			s.waiting = append(s.waiting, h.life)
		default:
			s.free(h.life.slot())
		}
	}()
	for n > 0 {
		n--
		if despawn := s.hooks[n].despawn; despawn != nil {
			despawn(h)
		}
	}
	if !hidden {
		hidden = true
		s.hide(h.life.slot())
	}
}

// free makes the slot of an ended life available.
func (s *slots) free(i int32) {
	if s.opts.Unpooled || s.closed {
		s.destroyAndFree(i)
	} else {
		s.linkFree(i, s.opts.Order == LIFO)
	}
}

// destroyAndFree leaves an Unpooled slot on the ring, so that slots are taken, and tasks run, in the
// same order as in a pool that keeps its objects.
func (s *slots) destroyAndFree(i int32) {
	defer func() {
		if s.closed {
			s.vacate(i)
		} else {
			s.at(i).reused = false
			s.linkFree(i, s.opts.Order == LIFO)
		}
	}()
	s.destroy(i)
}

// despitePanics calls work until a call returns, so each must go on from where the last one failed.
// The first panic then reaches the caller, with its stack. Later ones are dropped.
func despitePanics(work func()) {
	done := false
	defer func() {
		for !done {
			func() {
				defer func() { _ = recover() }()
				work()
				done = true
			}()
		}
	}()
	work()
	done = true
}
