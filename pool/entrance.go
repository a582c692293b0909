package pool

// Spawn starts a life and returns its handle and its object, which is the caller's until the life
// ends. If no object is free, the pool's policy decides; a refusal is [ErrExhausted].
// If a spawn hook releases the new object, Spawn returns [ErrStale].
func (p *Pool[T]) Spawn() (Handle, *T, error) { return p.SpawnWith(nil) }

// SpawnWith is like [Pool.Spawn], and calls place after the reset and before the spawn hooks, so
// that the hooks see the object where it starts.
func (p *Pool[T]) SpawnWith(place func(Handle, *T)) (Handle, *T, error) {
	if p.idle == 0 || p.closed {
		if err := p.makeRoom(); err != nil {
			return Handle{}, nil, err
		}
	}
	h := p.occupy()
	if p.plain && place == nil {
		obj := p.rows.at(h.life.slot())
		var zero T
		*obj = zero
		return h, obj, nil
	}
	obj := p.object(h.life.slot())
	if p.enter(h, obj, place); !p.lasts(h.life) {
		return Handle{}, nil, ErrStale
	}
	return h, obj, nil
}

// Recycle releases now the objects that the next n spawns would recycle, so that a burst can be
// timed, or its despawn hooks run, apart from the spawning. Under other policies it does nothing.
func (p *Pool[T]) Recycle(n int) {
	for range min(p.active+n-p.limit, p.active) {
		p.recycle()
	}
}

func (s *slots) recycle() bool {
	// An object whose spawn hooks are running could not be reused before they return.
	if s.opts.WhenEmpty != RecycleOldest || s.active == 0 || s.table[s.oldest].state != live {
		return false
	}
	s.counts.Recycled++
	return s.end(s.handle(s.oldest)) == nil
}

// makeRoom sees to it that an object is free, or says why none can be.
func (p *Pool[T]) makeRoom() error {
	for !p.closed {
		switch {
		case p.idle > 0:
			return nil
		case p.total < p.limit:
			if err := p.build(); err != nil {
				return err
			}
			if !p.opts.Unpooled {
				p.counts.Grown++
			}
		case !p.recycle():
			p.counts.Refused++
			return ErrExhausted
		}
	}
	return ErrClosed
}

// enter is the one entrance.
func (p *Pool[T]) enter(h Handle, obj *T, place func(Handle, *T)) {
	i := h.life.slot()
	p.table[i].state = entering
	entered := false
	defer func() {
		switch {
		case !p.lasts(h.life): // released on the way in: its exit has waited for the hooks
			exit(h)
		case entered:
			p.table[i].state = live
		default: // a hook panicked, so nobody holds the handle
			p.table[i].state = live
			p.release(i)
		}
	}()

	for _, reset := range p.resets {
		reset(i)
	}
	switch {
	case p.lifecycle.Reset != nil:
		p.lifecycle.Reset(obj)
	case p.lifecycle.New != nil:
		*obj = *p.templates.at(i)
	default:
		p.rows.zero(i)
	}
	if place != nil {
		place(h, obj)
	}
	for _, k := range p.hooks {
		if k.spawn != nil {
			k.spawn(h)
		}
	}
	if p.lifecycle.Show != nil && p.lasts(h.life) {
		p.lifecycle.Show(obj)
	}
	entered = true
}
