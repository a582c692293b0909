package pool

// Spawn starts a life and returns its handle and its object, which is the caller's until the life
// ends. If no object is free, the pool's policy decides; a refusal is [ErrExhausted].
// If a spawn hook releases the new object, Spawn returns [ErrStale].
func (p *Pool[T]) Spawn() (Handle, *T, error) {
	if !p.plain || p.idle == 0 || p.indirect {
		return p.SpawnWith(nil)
	}
	l, _ := p.occupy()
	p.countIn()
	obj := p.rows.at(l.slot())
	var zero T
	*obj = zero
	return Handle{&p.slots, l}, obj, nil
}

// SpawnWith is like [Pool.Spawn], and calls place after the reset and before the spawn hooks, so
// that the hooks see the object where it starts.
func (p *Pool[T]) SpawnWith(place func(Handle, *T)) (Handle, *T, error) {
	if p.indirect || p.idle == 0 && !p.recycleQuickly() {
		if err := p.prepareSlot(); err != nil {
			return Handle{}, nil, err
		}
	}
	l, at := p.occupy()
	p.countIn()
	h := Handle{&p.slots, l}
	if p.plain && place == nil {
		p.rows.zero(l.slot())
		return h, p.rows.at(l.slot()), nil
	}
	if obj := p.enter(h, at, place); obj != nil {
		return h, obj, nil
	}
	return Handle{}, nil, ErrStale
}

// prepareSlot sees to it that the next free slot holds an object.
func (p *Pool[T]) prepareSlot() error {
	err := p.makeRoom()
	if err == nil && p.opts.Unpooled {
		err = p.buildUnpooled()
	}
	if c := p.clearing; err == nil && c != nil {
		c.spawned = append(c.spawned, p.handle(p.nextFree))
		p.uncounted++
	}
	return err
}

// makeRoom sees to it that a slot is free, or says why none can be.
func (p *Pool[T]) makeRoom() error {
	for !p.closed {
		switch {
		case p.clearing != nil && p.clearing.depth >= maxClearingDepth:
			return ErrExhausted
		case p.idle > 0:
			return nil
		case p.total < p.limit:
			if err := p.build(); err != nil {
				return err
			}
			if !p.opts.Unpooled && p.clearing == nil {
				p.counts.Grown++
			}
		case !p.recycle() && !p.freeReleased():
			p.noteRefused()
			return ErrExhausted
		}
	}
	return ErrClosed
}

// enter is the one entrance. It returns nil if the life has ended on the way.
func (p *Pool[T]) enter(h Handle, at *slot, place func(Handle, *T)) (obj *T) {
	i := h.life.slot()
	obj = p.object(i)
	at.state = entering
	p.entering = append(p.entering, h.life)
	entered := false
	defer func() {
		p.entering = p.entering[:len(p.entering)-1]
		if at.state == leaving { // released on the way in: its exit has waited for the hooks
			obj = nil
			exit(h)
		} else if at.state = live; !entered { // a hook panicked, so nobody holds the handle
			p.release(i, Released)
		}
	}()

	if p.onUse != nil {
		p.onUse(int(i), true)
	}
	for _, reset := range p.resets {
		reset(i)
	}
	switch {
	case p.lifecycle.Reset != nil:
		p.lifecycle.Reset(obj)
	case p.lifecycle.New == nil:
		var zero T
		*obj = zero
	case !p.opts.Unpooled:
		*obj = *p.templates.at(i)
	}
	if place != nil {
		place(h, obj)
	}
	for _, k := range p.hooks {
		if k.spawn != nil {
			k.spawn(h)
		}
	}
	if p.lifecycle.Show != nil && at.state == entering {
		p.lifecycle.Show(obj)
	}
	entered = true
	return obj
}
