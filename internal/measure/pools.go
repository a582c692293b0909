package measure

import "github.com/respawn/respawn/pool"

// Total sums the counts of a registry's pools that a Result has.
func Total(pools *pool.Registry) (sum pool.Stats) {
	for _, p := range pools.All() {
		s := p.Stats()
		sum.Active += s.Active
		sum.Spawned += s.Spawned
		sum.Recycled += s.Recycled
		sum.Refused += s.Refused
		sum.Created += s.Created
	}
	return sum
}

// OptionsOf returns what a pool was made with, unless a type round it hides that.
func OptionsOf(p pool.Managed) (_ pool.Options, known bool) {
	if p, known := p.(interface{ Options() pool.Options }); known {
		return p.Options(), true
	}
	return pool.Options{}, false
}

// Count fills in the pools, and what they have done since their [Total] was before.
func (r *Result) Count(pools *pool.Registry, before pool.Stats) {
	after := Total(pools)
	r.Live, r.Spawned, r.Recycled = after.Active, after.Spawned-before.Spawned, after.Recycled-before.Recycled
	r.Refused, r.Created = after.Refused-before.Refused, after.Created-before.Created
	for name, p := range pools.All() {
		s := p.Stats()
		opts, known := OptionsOf(p)
		if !known {
			opts.Size = s.Slots
		}
		r.Pools = append(r.Pools, PoolResult{Name: name, Size: opts.Size, Total: s.Total, Peak: s.Peak, Recommended: s.Recommended})
	}
}
