package pool

// maxClearingDepth is how many generations of objects hooks can spawn while a registry is emptied.
// Refusing the first would crash the hooks that rightly expect a growing pool never to refuse.
const maxClearingDepth = 4

// clearing is what the pools of a registry share while it empties them.
type clearing struct {
	reason  Reason   // 0 unless it is under way
	spawned []Handle // meanwhile, and not yet released
	depth   int      // the generation of the life that is ending; 0 if it is older than the clearing
}

// release ends a life and then what its hooks spawned, so that no pool has to hold much of that.
func (c *clearing) release(h Handle) {
	defer c.releaseSpawned(len(c.spawned))
	h.pool.release(h.life.slot(), c.reason)
}

func (c *clearing) releaseSpawned(keep int) {
	if len(c.spawned) <= keep {
		return
	}
	c.depth++
	defer func() { c.depth-- }()
	despitePanics(func() {
		for last := len(c.spawned) - 1; last >= keep; last = len(c.spawned) - 1 {
			h := c.spawned[last]
			c.spawned[last], c.spawned = Handle{}, c.spawned[:last]
			if h.Alive() {
				c.release(h)
			}
		}
	})
}

func (s *slots) beginClearing(c *clearing) {
	s.clearing, s.indirect, s.peakBefore = c, true, s.usage.peak
}

func (s *slots) endClearing() {
	s.clearing, s.indirect, s.usage.peak = nil, s.closed || s.opts.Unpooled, max(s.peakBefore, s.active)
}

// clear empties every pool. A call from inside another leaves the work to that one.
func (r *Registry) clear(why Reason) {
	c, pools := &r.clearing, r.pools
	if c.reason != 0 {
		return
	}
	c.reason = why
	for _, p := range pools {
		if s := coreOf(p); s != nil && s.clearing == nil {
			s.beginClearing(c)
		}
	}
	defer func() {
		for _, p := range pools {
			if s := coreOf(p); s != nil && s.clearing == c {
				s.endClearing()
			}
		}
		c.reason = 0
	}()

	// One round is enough, unless a Managed of the program's own hides its pool.
	rounds := 0
	despitePanics(func() {
		for rounds <= maxClearingDepth {
			if rounds++; rounds > 1 && !r.anyLive() {
				return
			}
			r.each(func(p Managed) {
				defer c.releaseSpawned(0)
				p.ReleaseAll()
			})
		}
	})
}

func (r *Registry) anyLive() bool {
	for _, p := range r.pools {
		if s := coreOf(p); s != nil && s.active > 0 || s == nil && p.Stats().Active > 0 {
			return true
		}
	}
	return false
}
