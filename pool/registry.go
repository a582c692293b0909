package pool

import (
	"errors"
	"fmt"
	"iter"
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
	names  []string
	pools  []Managed
	byName map[string]Managed
}

// Add registers p under a name that no other pool has.
func (r *Registry) Add(name string, p Managed) error {
	if name == "" || p == nil {
		return errors.New("pool: a registry needs a name and a pool")
	}
	if _, taken := r.byName[name]; taken {
		return fmt.Errorf("pool: there is already a pool named %q", name)
	}
	if k := slices.Index(r.pools, p); k >= 0 {
		return fmt.Errorf("pool: %q is already registered as %q, and would be updated twice", name, r.names[k])
	}
	if r.byName == nil {
		r.byName = map[string]Managed{}
	}
	r.byName[name] = p
	r.names, r.pools = append(r.names, name), append(r.pools, p)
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

// Update updates every pool.
func (r *Registry) Update(dt time.Duration) {
	for _, p := range r.pools {
		p.Update(dt)
	}
}

// ReleaseAll ends every life in every pool.
func (r *Registry) ReleaseAll() {
	for _, p := range r.pools {
		p.ReleaseAll()
	}
}

// Close closes every pool and leaves the registry empty.
func (r *Registry) Close() {
	for _, p := range r.pools {
		p.Close()
	}
	*r = Registry{}
}
