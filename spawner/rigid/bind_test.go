package rigid_test

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/allocs"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid"
)

type thing struct {
	position math32.Vector3
	rotation math32.Quaternion
}

// things is a pool of a program's own that can be bound.
type things struct {
	*pool.Flat[thing]
	tb     testing.TB
	visits atomic.Int64
}

func newThings(tb testing.TB, opts pool.Options) *things {
	p, err := pool.NewFlat[thing](opts)
	check(tb, err)
	tb.Cleanup(p.Close)
	return &things{Flat: p, tb: tb}
}

func (p *things) PoseAt(slot int) (math32.Vector3, math32.Quaternion) {
	p.visits.Add(1)
	return p.At(slot).position, p.At(slot).rotation
}

func (p *things) PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion) {
	p.visits.Add(1)
	*p.At(slot) = thing{position, rotation}
}

func (p *things) spawn(x, y, z float32) pool.Handle {
	h, _, err := p.SpawnWith(func(_ pool.Handle, it *thing) { it.position = v(x, y, z) })
	check(p.tb, err)
	return h
}

func bound(tb testing.TB, w *rigid.World, def rigid.Body, opts pool.Options) (*things, *rigid.Binding) {
	p := newThings(tb, opts)
	binding, err := rigid.Bind(w, p, def)
	check(tb, err)
	return p, binding
}

func TestBoundObjectsTakeThePathsOfBodiesWiredByHand(t *testing.T) {
	const n = 400
	def := at(fit(t, append(ring(4, 0.7, 0), v(0, 1, 0))), 0, 0, 0) // its centre is not its origin
	w, truth, rng := newWorld(t, rigid.Options{Threads: 3}), earth(t), seeded(1)
	p, _ := bound(t, w, def, pool.Options{Size: n, WhenEmpty: pool.RecycleOldest})
	var objects, bodies []pool.Handle
	for step := range 200 {
		for i := range 4 {
			if len(bodies) == n {
				check(t, truth.Release(bodies[0]))
				objects, bodies = objects[1:], bodies[1:]
			}
			def.Position, def.Velocity = v(float32(4*i), 6, float32(2*(step%8))), direction(rng)
			objects, bodies = append(objects, p.spawn(def.Position.X, def.Position.Y, def.Position.Z)), append(bodies, spawn(t, truth, def))
			check(t, w.SetVelocity(objects[len(objects)-1], def.Velocity, math32.Vector3{}))
		}
		w.Step()
		truth.Step()
		for i, h := range objects {
			if want := state(t, truth, bodies[i]); *p.Get(h) != (thing{want.Position, want.Rotation}) || state(t, w, h) != want {
				t.Fatalf("step %d: object %d is at %+v, want %+v", step, i, *p.Get(h), want)
			}
		}
	}
	if got := w.Stats().Bodies; got != n {
		t.Errorf("%d bodies for %d objects", got, n)
	}
}

func TestAnObjectStartsWhereItIsBeforeItsFirstStep(t *testing.T) {
	for _, def := range []rigid.Body{{}, {Static: true}, {Kinematic: true}} {
		w, p := space(t), newThings(t, pool.Options{})
		early := p.spawn(0, 0, 9)
		def.Shape = cube(t, 1)
		_, err := rigid.Bind(w, p, def)
		check(t, err)
		h, it, err := p.Spawn()
		check(t, err)
		it.position.X = 3
		w.Step()
		if s := state(t, w, h); s.Position != v(3, 0, 0) || s.Velocity != v(0, 0, 0) || state(t, w, early).Position != v(0, 0, 9) {
			t.Errorf("%+v: the bodies are at %+v and %+v", def, s, state(t, w, early))
		}
		check(t, w.SetPose(h, v(50, 0, 0), math32.Quaternion{}))
		if w.Step(); it.position != v(50, 0, 0) || state(t, w, h).Position != v(50, 0, 0) {
			t.Errorf("%+v: after SetPose the object is at %v and its body at %v", def, it.position, state(t, w, h).Position)
		}
	}
}

func TestSleepingAndStaticObjectsAreNeverVisited(t *testing.T) {
	w := earth(t)
	crates, _ := bound(t, w, at(cube(t, 1), 0, 0, 0), pool.Options{})
	walls, _ := bound(t, w, obstacle(cube(t, 1), 0, 0, 0), pool.Options{})
	for i := range 20 {
		walls.spawn(2*float32(i), 0.5, 0)
		crates.spawn(2*float32(i), 2, 0)
	}
	settle(t, w)
	spawn(t, w, at(cube(t, 1), 0, 100, 9))
	before := crates.visits.Load() + walls.visits.Load()
	if run(w, 60); crates.visits.Load()+walls.visits.Load() != before || w.Stats().Awake != 1 {
		t.Errorf("%d visits, with %d awake", crates.visits.Load()+walls.visits.Load()-before, w.Stats().Awake)
	}
}

func TestEventsAndQueriesNameObjectsOfSeveralPools(t *testing.T) {
	w := earth(t)
	players, _ := bound(t, w, rigid.Body{Shape: cube(t, 1), Kinematic: true}, pool.Options{})
	crates, _ := bound(t, w, at(cube(t, 1), 0, 0, 0), pool.Options{})
	coins, _ := bound(t, w, rigid.Body{Shape: ball(t, 0.2), Sensor: true, Ignores: 2}, pool.Options{})
	player, coin, crate := players.spawn(0, 0.5, 0), coins.spawn(2, 0.5, 0), crates.spawn(4, 0.5, 0)
	settle(t, w)
	if hit, _ := w.Raycast(rigid.Ray{Origin: v(0, 0.5, 0), Direction: v(1, 0, 0)}); hit.Handle != crate {
		t.Errorf("the ray hit %+v, want the crate", hit)
	}
	var contacts []rigid.Contact
	var visits []rigid.Visit
	w.OnContact(func(c rigid.Contact) { contacts = append(contacts, c) })
	w.OnVisit(func(e rigid.Visit) {
		if visits = append(visits, e); e.Entered {
			check(t, w.Release(e.Sensor))
		}
	})
	for range 120 {
		players.Get(player).position.X += 0.05
		w.Step()
	}
	if len(contacts) != 1 || contacts[0].A != player || contacts[0].B != crate {
		t.Errorf("contacts %+v, want one of the player and the crate", contacts)
	}
	if want := []rigid.Visit{{Sensor: coin, Visitor: player, Entered: true}, {Sensor: coin, Visitor: player}}; !slices.Equal(visits, want) || coins.Len() != 0 {
		t.Errorf("visits %+v with %d coins left, want %+v", visits, coins.Len(), want)
	}
	near(t, "the crate's x", crates.Get(crate).position.X, 7, 0.03)
}

func TestADespawnHookFindsNoPastLife(t *testing.T) {
	w := earth(t)
	p, _ := bound(t, w, at(cube(t, 1), 0, 0, 0), pool.Options{})
	h, other := p.spawn(0, 5, 0), p.spawn(2, 5, 0)
	var found []pool.Handle
	p.OnDespawn(func(pool.Handle, *thing) { found = w.AppendInSphere(nil, v(0, 5, 0), 9) })
	check(t, p.Release(h))
	if _, ok := w.State(h); ok || !slices.Equal(found, []pool.Handle{other}) {
		t.Errorf("the hook found %v, want only %v", found, other)
	}
}

func TestAPoolAWorldAndABindingCloseInAnyOrder(t *testing.T) {
	for _, order := range []string{"pwb", "pbw", "wpb", "wbp", "bpw", "bwp"} {
		w := earth(t)
		p, binding := bound(t, w, at(cube(t, 1), 0, 0, 0), pool.Options{})
		h := p.spawn(0, 0.5, 0)
		settle(t, w)
		p.spawn(3, 5, 0)
		for _, which := range order {
			map[rune]func(){'p': p.Close, 'w': w.Close, 'b': binding.Close}[which]()
			_, _, err := p.Spawn()
			if w.Step(); w.Stats().Bodies != 0 || h.Alive() == errors.Is(err, pool.ErrClosed) || binding.Err() != nil {
				t.Errorf("%s, after %c: %+v, alive %v, error %v", order, which, w.Stats(), h.Alive(), err)
			}
		}
	}
}

func TestAnObjectThatCanHaveNoBodyIsRefusedWithTheCause(t *testing.T) {
	w, def := earth(t), at(cube(t, 1), 0, 0, 0)
	p, binding := bound(t, w, def, pool.Options{})
	_, _, err := p.SpawnWith(func(_ pool.Handle, it *thing) { it.position.X = math32.NaN() })
	if cause := binding.Err(); !errors.Is(err, pool.ErrStale) || cause == nil || !strings.Contains(cause.Error(), "position") {
		t.Errorf("errors %v and %v", err, cause)
	}
	p.spawn(0, 1, 0)
	if _, err := rigid.Bind(w, p, def); err == nil || w.Stats().Bodies != 1 {
		t.Errorf("binding twice gave %v and %+v", err, w.Stats())
	}
	if _, err := rigid.Bind(w, p, rigid.Body{}); err == nil {
		t.Error("a body with no shape was accepted")
	}
}

func TestAWarmGameAllocatesNothing(t *testing.T) {
	w, rng := newWorld(t, rigid.Options{Size: 400, NoGround: true}), seeded(1)
	hills := terrain(16, 32, func(x, z float32) float32 { return 0.3 * math32.Sin(x) * math32.Sin(z) }).shape(t)
	recycling := func(n int) pool.Options { return pool.Options{Size: n, WhenEmpty: pool.RecycleOldest} }
	chunks, _ := bound(t, w, obstacle(hills, 0, 0, 0), recycling(1))
	crates, _ := bound(t, w, at(cube(t, 1), 0, 0, 0), recycling(300))
	coins, _ := bound(t, w, rigid.Body{Shape: ball(t, 1), Sensor: true}, recycling(20))
	players, _ := bound(t, w, rigid.Body{Shape: cube(t, 2), Kinematic: true}, recycling(1))
	player, steps, events := players.spawn(0, 1, 0), 0, 0
	w.OnContact(func(rigid.Contact) { events++ })
	w.OnVisit(func(rigid.Visit) { events++ })
	found := make([]pool.Handle, 0, 400)
	play := func() {
		for range 600 {
			if steps%100 == 0 {
				chunks.spawn(0, 0, 0)
			}
			steps++
			crates.spawn(24*rng.Float32()-12, 4, 24*rng.Float32()-12)
			coins.spawn(24*rng.Float32()-12, 1, 24*rng.Float32()-12)
			players.Get(player).position.X = 8 * math32.Sin(float32(steps)/100)
			w.Step()
			for range 20 {
				w.Raycast(rigid.Ray{Origin: v(0, 9, 0), Direction: direction(rng)})
				w.Nearest(scaled(direction(rng), 9), math32.Infinity, player)
				found = w.AppendInSphere(found[:0], scaled(direction(rng), 9), 3)
				found = w.AppendInBox(found[:0], math32.Box3{Max: v(3, 3, 3)})
			}
		}
	}
	play()
	if n := allocs.Count(play); n != 0 || events == 0 {
		t.Errorf("%d allocations in 600 steps, and %d events", n, events)
	}
}
