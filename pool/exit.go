package pool

// Release ends the life that h names. It returns [ErrStale] if that life is over already.
func (p *Pool[T]) Release(h Handle) error {
	return p.end(h)
}

// ReleaseAll ends every life, oldest first. Objects that hooks spawn meanwhile stay.
func (p *Pool[T]) ReleaseAll() {
	for h := range p.All() {
		p.release(h.life.slot())
	}
}

// end is Release. Where the exit of the oldest object comes to no more, it only turns the ring.
func (s *slots) end(h Handle) error {
	if !s.holds(h) {
		return ErrStale
	}
	i := h.life.slot()
	if at := &s.table[i]; i == s.oldest && s.direct && at.state == live && len(s.cursors) == 0 {
		s.oldest = at.next
		s.idle++
		s.endLife(i, at, free)
	} else {
		s.release(i)
	}
	return nil
}

// release ends the life of a live slot.
func (s *slots) release(i int32) {
	if h := s.handle(i); s.retire(i) {
		exit(h)
	}
}

// retire makes a live slot stale and reports whether its exit can go ahead. That of an object whose
// spawn hooks are running must wait for them, so that each hook runs once a life and in order.
func (s *slots) retire(i int32) bool {
	ready := s.table[i].state == live
	for c := range s.cursors {
		s.cursors[c].skip(i, &s.table[i])
	}
	s.unlink(i)
	s.endLife(i, &s.table[i], leaving)
	if s.ties != nil {
		s.ties[i].cut()
	}
	return ready
}

// exit is the one exit: it takes a retired life, and all that it owns, back to their pools.
// It follows the ties instead of recursing, so ownership can be as deep as the pools are large.
func exit(h Handle) {
	if h.pool.ties == nil {
		h.pool.finish(h, len(h.pool.hooks))
		return
	}
	defer func() {
		if h.pool != nil { // a hook panicked: the others still have to leave
			exit(h)
		}
	}()
	for h.pool != nil {
		t := h.tie()
		if owned := t.first; owned.pool != nil {
			if owned.pool.retire(owned.life.slot()) {
				owned.tie().resume = h
				h = owned
			}
			continue
		}
		done := h
		h, t.resume = t.resume, Handle{}
		done.pool.finish(done, len(done.pool.hooks))
	}
}

// finish runs the first n despawn hooks, last first, then hides the object and frees its slot.
// It does all of that even if a hook panics.
func (s *slots) finish(h Handle, n int) {
	defer func() {
		if n > 0 {
			s.finish(h, n)
		} else {
			s.putAway(h.life.slot())
		}
	}()
	for n > 0 {
		n--
		if despawn := s.hooks[n].despawn; despawn != nil {
			despawn(h)
		}
	}
}

func (s *slots) putAway(i int32) {
	defer func() {
		if s.opts.Unpooled || s.closed {
			s.vacate(i)
		} else {
			s.linkFree(i)
		}
	}()
	if s.hide != nil {
		s.hide(i)
	}
}
