package pool

import "time"

// Progress sets out to the share of its life, from 0 to 1, that each object of a span has lived at a time on
// the pool's clock. A life's length is known from Lifetime, or from a [Pool.ReleaseAfter] before its
// first update. One whose length is not known stays at 0.
func (p *Pool[T]) Progress(s Span, at time.Duration, out []float32) {
	lifetime := float32(p.opts.Lifetime.Seconds())
	slots := p.pages[s.From/pageRows].slots[s.From%pageRows:][:s.To-s.From]
	for i := range slots {
		length := slots[i].deadline
		if length == 0 || lifetime > 0 && lifetime < length {
			length = lifetime
		}
		if out[i] = 0; length > 0 && at > slots[i].born {
			out[i] = min(float32(at-slots[i].born)/(length*float32(time.Second)), 1)
		}
	}
}
