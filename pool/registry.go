package pool

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"
)

// Managed is what pools of all types have in common.
type Managed interface {
	Update(dt time.Duration)
	ReleaseAll()
	Close()
	Stats() Stats
	Slot(i int) SlotInfo
}

// Registry holds named pools of any types, in the order in which they were added.
// The zero value is empty and ready. It belongs to the goroutine of its pools.
type Registry struct {
	names    []string
	pools    []Managed
	byName   map[string]Managed
	clearing clearing
	unpooled bool
}

func (p *Pool[T]) core() *slots {
	if p == nil {
		return nil
	}
	return &p.slots
}

// coreOf returns the pool that p is or embeds, or nil.
func coreOf(p Managed) *slots {
	if p, ok := p.(interface{ core() *slots }); ok {
		return p.core()
	}
	return nil
}

// indexOf finds p, also where either is an outer type that embeds the pool.
func (r *Registry) indexOf(p Managed) int {
	if s := coreOf(p); s != nil {
		return slices.IndexFunc(r.pools, func(other Managed) bool { return coreOf(other) == s })
	}
	if !reflect.ValueOf(p).Comparable() {
		return -1
	}
	return slices.Index(r.pools, p)
}

// Add registers p under a name that no other pool has.
func (r *Registry) Add(name string, p Managed) error {
	if name == "" || p == nil {
		return errors.New("pool: a registry needs a name and a pool")
	}
	if _, taken := r.byName[name]; taken {
		return fmt.Errorf("pool: there is already a pool named %q", name)
	}
	if k := r.indexOf(p); k >= 0 {
		return fmt.Errorf("pool: %q is already registered as %q, and would be updated twice", name, r.names[k])
	}
	if r.byName == nil {
		r.byName = map[string]Managed{}
	}
	r.byName[name] = p
	r.names, r.pools = append(r.names, name), append(r.pools, p)
	if r.unpooled {
		unpool(p)
	}
	return nil
}

// Lookup returns the pool of that name, which must be of type P.
func Lookup[P Managed](r *Registry, name string) (P, error) {
	found, known := r.byName[name]
	p, ok := found.(P)
	switch {
	case !known:
		return p, fmt.Errorf("pool: no pool is named %q; there are %q", name, r.names)
	case !ok:
		return p, fmt.Errorf("pool: %q is a %T, not a %T", name, found, p)
	}
	return p, nil
}

// All ranges over the names and their pools.
func (r *Registry) All() iter.Seq2[string, Managed] {
	return func(yield func(string, Managed) bool) {
		names := r.names
		for k, p := range r.pools {
			if !yield(names[k], p) {
				return
			}
		}
	}
}

// Update updates every pool, even if one panics.
func (r *Registry) Update(dt time.Duration) { r.each(func(p Managed) { p.Update(dt) }) }

// ResetStats resets the stats of every pool. See [Pool.ResetStats].
func (r *Registry) ResetStats() {
	for _, p := range r.pools {
		if p, ok := p.(interface{ ResetStats() }); ok {
			p.ResetStats()
		}
	}
}

// ReleaseAll ends every life in every pool, even if hooks panic, and leaves none live.
//
// Hooks may spawn meanwhile. What they spawn is released as soon as they return, and does not count
// as demand. If the hooks of those objects spawn in turn, the fifth generation gets [ErrExhausted].
// A hook that would rather not spawn can ask [Handle.Reason].
func (r *Registry) ReleaseAll() { r.clear(Cleared) }

// Close ends every life as ReleaseAll does, closes every pool, and leaves the registry empty.
func (r *Registry) Close() {
	cleared, closed := false, 0
	despitePanics(func() {
		if !cleared {
			cleared = true
			r.clear(Closed)
		}
		for closed < len(r.pools) {
			closed++
			r.pools[closed-1].Close()
		}
		r.names, r.pools, r.byName = nil, nil, nil
	})
}

// each visits the pools that there are now, even if a visit panics.
func (r *Registry) each(visit func(Managed)) {
	rest := r.pools
	despitePanics(func() {
		for len(rest) > 0 {
			p := rest[0]
			rest = rest[1:]
			visit(p)
		}
	})
}
