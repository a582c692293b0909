package scene_test

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

type vec3 = math32.Vector3

func vecWithin(rng *rand.Rand, size float32) vec3 {
	return vec3{X: (2*rng.Float32() - 1) * size, Y: (2*rng.Float32() - 1) * size, Z: (2*rng.Float32() - 1) * size}
}

func anyRotation(rng *rand.Rand) (q math32.Quaternion) {
	return *q.SetFromEuler(new(vecWithin(rng, 3)))
}

// askedPool is a pool of either kind, with objects of type T.
type askedPool[T any] interface {
	scene.Drawable
	Spawn(scene.Pose) (pool.Handle, *T, error)
	Get(pool.Handle) *T
	All() iter.Seq2[pool.Handle, *T]
	Every(pool.Handle, pool.Task[T]) error
	After(pool.Handle, time.Duration, func(pool.Handle, *T)) error
	OnSpawn(func(pool.Handle, *T))
	OnDespawn(func(pool.Handle, *T))
	Release(pool.Handle) error
	Update(time.Duration)
	Close()
}

// An oracle answers queries by brute force, from what Transform says and with g3n's mathematics.
type oracle struct {
	*testing.T
	pool      scene.Drawable
	rng       *rand.Rand
	live      []pool.Handle
	parents   map[pool.Handle]*core.Node
	hidden    map[pool.Handle]bool
	positions []vec3
	indices   []uint32
	hits      int
}

func (o *oracle) world(h pool.Handle) (m math32.Matrix4) {
	t, _ := o.pool.Transform(h)
	m.Compose(&t.Position, &t.Rotation, &t.Scale)
	for n := cmp.Or(o.parents[h], o.pool.GetNode()); n != nil; {
		var local math32.Matrix4
		m.MultiplyMatrices(local.Compose(new(n.Position()), new(n.Quaternion()), new(n.Scale())), &m)
		if n.Parent() == nil {
			break
		}
		n = n.Parent().GetNode()
	}
	return m
}

func (o *oracle) position(h pool.Handle) vec3 {
	m := o.world(h)
	return vec3{X: m[12], Y: m[13], Z: m[14]}
}

func (o *oracle) any() pool.Handle { return o.live[o.rng.IntN(len(o.live))] }

// ask checks one query of any kind, mostly near an object.
func (o *oracle) ask(near pool.Handle) {
	o.Helper()
	o.live = slices.DeleteFunc(o.live, func(h pool.Handle) bool { return !h.Alive() })
	centre, radius := vecWithin(o.rng, 1), 0.1+4*o.rng.Float32()
	if at := o.position(near); near.Alive() && at.Length() < 1e3 {
		centre.Add(&at)
	}
	switch o.rng.IntN(4) {
	case 0:
		o.sameSet(o.pool.AppendInSphere(nil, centre, radius), func(p vec3) float32 { return p.DistanceTo(&centre) - radius })
	case 1:
		box := math32.Box3{Min: centre, Max: centre}
		o.sameSet(o.pool.AppendInBox(nil, *box.ExpandByScalar(radius)), func(p vec3) float32 {
			return max(math32.Abs(p.X-centre.X), math32.Abs(p.Y-centre.Y), math32.Abs(p.Z-centre.Z)) - radius
		})
	case 2:
		o.nearest(centre, []float32{radius / 3, math32.Infinity}[o.rng.IntN(2)], near)
	default:
		direction := *new(vecWithin(o.rng, 1)).Normalize()
		origin := *direction.Clone().MultiplyScalar(-radius).Add(&centre)
		o.raycast(scene.Ray{Origin: origin, Direction: direction, Length: float32(o.rng.IntN(3)) * 4, Ignore: o.any()})
	}
}

func (o *oracle) sameSet(got []pool.Handle, outside func(vec3) float32) {
	o.Helper()
	matched := 0
	for _, h := range o.live {
		found, by := slices.Contains(got, h), outside(o.position(h))
		if found && !(by < 1e-4) || !found && by < -1e-4 {
			o.Fatalf("slot %d is %v outside, and found is %v", h.Slot(), by, found)
		}
		if found {
			matched++
		}
	}
	want(o, "objects found that are live and distinct", len(got), matched)
}

func (o *oracle) nearest(point vec3, radius float32, ignore pool.Handle) {
	o.Helper()
	least, exists := radius, false
	for _, h := range o.live {
		if d := point.DistanceTo(new(o.position(h))); d < least && h != ignore {
			least, exists = d, true
		}
	}
	h, d, ok := o.pool.Nearest(point, radius, ignore)
	if ok != exists || ok && (h == ignore || math32.Abs(d-least) > 1e-3 || math32.Abs(point.DistanceTo(new(o.position(h)))-d) > 1e-3) {
		o.Fatalf("nearest is slot %d at %v (%v), want one at %v (%v)", h.Slot(), d, ok, least, exists)
	}
}

func (o *oracle) raycast(ray scene.Ray) {
	o.Helper()
	best, exists := scene.Hit{Distance: cmp.Or(ray.Length, math32.Infinity)}, false
	plain := math32.NewRay(&ray.Origin, &ray.Direction)
	for _, h := range o.live {
		if h == ray.Ignore || o.hidden[h] || !(new(o.position(h)).Length() < 1e5) {
			continue
		}
		m := o.world(h)
		for corners := range slices.Chunk(o.indices, 3) {
			a, b, c, point := o.positions[corners[0]], o.positions[corners[1]], o.positions[corners[2]], vec3{}
			if plain.IntersectTriangle(a.ApplyMatrix4(&m), b.ApplyMatrix4(&m), c.ApplyMatrix4(&m), false, &point) && point.DistanceTo(&ray.Origin) < best.Distance {
				best, exists = scene.Hit{Handle: h, Point: point, Normal: *b.Sub(&a).Cross(c.Sub(&a)).Normalize(), Distance: point.DistanceTo(&ray.Origin)}, true
			}
		}
	}
	got, ok := o.pool.Raycast(ray)
	if ok != exists || ok && (math32.Abs(got.Distance-best.Distance) > 2e-3 || got.Point.DistanceTo(&best.Point) > 2e-3 || got.Normal.Dot(&ray.Direction) > 0 ||
		got.Handle != best.Handle || math32.Abs(got.Normal.Dot(&best.Normal)) < 0.99) {
		o.Fatalf("hit %+v (%v), want %+v (%v)", got, ok, best, exists)
	}
	if ok {
		o.hits++
	}
}

// next returns an untidy transform that follows another: mostly a short way on, but also clustered, far, huge, flat, mirrored or NaN.
func (o *oracle) next(t scene.Transform) scene.Transform {
	t.Rotation = anyRotation(o.rng)
	switch k := o.rng.IntN(40); {
	case k == 0:
		t.Position.Y = []float32{math32.NaN(), math32.Infinity, 3e38, -1e9}[o.rng.IntN(4)]
	case k == 1:
		t.Scale = []vec3{{}, {X: 1, Z: 2}, {X: 30, Y: 1, Z: 0.1}, {X: -1, Y: 1, Z: 1}}[o.rng.IntN(4)]
	case k < 6:
		t.Scale = vecWithin(o.rng, 3)
	case k < 10:
		t.Position = vecWithin(o.rng, 10)
	default:
		t.Position.Add(new(vecWithin(o.rng, 0.5)))
	}
	return t
}

// useAtRandom makes every kind of call that moves, spawns or releases, and asks between them all.
// set writes through a pointer, and own is what only this kind of pool can do.
func useAtRandom[T any](t *testing.T, seed uint64, p askedPool[T], set func(*T, scene.Transform), own func(*oracle, func(pool.Handle, *T))) {
	defer p.Close()
	o := &oracle{T: t, pool: p, rng: rand.New(rand.NewPCG(seed, 1)), parents: map[pool.Handle]*core.Node{}, hidden: map[pool.Handle]bool{}}
	o.positions, o.indices = p.Model().Mesh()
	root := core.NewNode()
	root.Add(p)
	next := func(h pool.Handle) scene.Transform { at, _ := p.Transform(h); return o.next(at) }
	askAndMove := func(h pool.Handle, obj *T) {
		for range o.rng.IntN(3) {
			o.ask(h)
		}
		set(obj, next(h))
	}
	sometimes := func(h pool.Handle, obj *T) {
		if o.rng.IntN(30) == 0 {
			askAndMove(h, obj)
		} else {
			set(obj, next(h))
		}
	}
	spawn := func() (pool.Handle, *T) {
		h, obj, _ := p.Spawn(scene.Pose{Position: vecWithin(o.rng, []float32{10, 10, 0.3}[o.rng.IntN(3)]), Rotation: anyRotation(o.rng)})
		check(t, p.Every(h, func(h pool.Handle, obj *T, _ float32) bool { sometimes(h, obj); return true }))
		return h, obj
	}
	started := false
	p.OnSpawn(func(h pool.Handle, obj *T) {
		o.live = append(o.live, h)
		if _, o.hidden[h] = any(obj).(*scene.Node); started { // a node is shown after its hooks
			askAndMove(h, obj)
		}
		o.hidden[h] = false
	})
	p.OnDespawn(func(pool.Handle, *T) {
		if started {
			o.ask(o.any())
		}
	})
	for range []int{20, 150, 400}[seed%3] {
		spawn()
	}
	started = true
	for range 300 {
		h := o.any()
		switch k := o.rng.IntN(60); {
		case k == 0:
			check(t, p.After(h, 0, askAndMove))
			p.Update(time.Millisecond)
		case k == 1:
			for h, obj := range p.All() {
				sometimes(h, obj)
			}
		case k == 2:
			n := []*core.Node{root, p.GetNode()}[o.rng.IntN(2)]
			n.SetPositionVec(new(vecWithin(o.rng, 5)))
			n.SetQuaternionQuat(new(anyRotation(o.rng)))
			n.SetScale(1.5, -1, 0.7)
		case k == 3:
			root.UpdateMatrixWorld()
		case k < 12:
			own(o, sometimes)
		case k < 22 && len(o.live) > 10:
			check(t, p.Release(h))
		case k < 32:
			var obj *T
			h, obj = spawn()
			askAndMove(h, obj)
		case k < 42:
			askAndMove(h, p.Get(h))
		case k < 48:
			check(t, p.SetTransform(h, next(h)))
		case k < 52:
			p.PlaceAt(h.Slot(), vecWithin(o.rng, 10), anyRotation(o.rng))
		case k < 56:
			p.WithSnapshot(func() { o.ask(h) })
		default:
			check(t, p.Teleport(h, next(h).Pose))
		}
		o.ask(h)
	}
	if o.hits < 5 {
		t.Errorf("only %d rays hit", o.hits)
	}
	started = false
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(6) {
		opts := pool.Options{Order: []pool.Order{pool.FIFO, pool.LIFO}[seed%2]}
		t.Run(fmt.Sprint("entities/", seed), func(t *testing.T) {
			p := must(scene.NewEntityPool(cube().Sized(1.5).ZUp(), opts))
			useAtRandom(t, seed, p, func(e *scene.Entity, to scene.Transform) { e.Pose, e.Scale = to.Pose, to.Scale },
				func(o *oracle, visit func(pool.Handle, *scene.Entity)) {
					switch o.rng.IntN(8) {
					case 0:
						p.Parallel(func(s pool.Span) { p.Rows(s)[0].Position.X++ })
					case 1, 2:
						for s := range p.Spans() {
							rows := p.Rows(s)
							for i := range rows {
								visit(p.HandleAt(s.From+i), &rows[i])
							}
						}
					default:
						p.At(o.any().Slot()).Position.Z += 3
					}
				})
		})
		t.Run(fmt.Sprint("nodes/", seed), func(t *testing.T) {
			opts.Unpooled = seed == 4
			p, other := must(scene.NewNodePool(cube(), opts)), core.NewNode()
			p.SetInstancing(seed != 5)
			useAtRandom(t, seed, p, func(n *scene.Node, to scene.Transform) {
				n.Place(to.Position, to.Rotation)
				n.SetScaleVec(&to.Scale)
			}, func(o *oracle, _ func(pool.Handle, *scene.Node)) {
				switch h := o.any(); o.rng.IntN(4) {
				case 0:
					other.Add(p.Get(h))
					o.parents[h] = other
				case 1:
					other.SetPositionVec(new(vecWithin(o.rng, 5)))
				case 2:
					p.Get(h).SetVisible(false)
					o.hidden[h] = true
				default:
					p.Get(h).GetNode().TranslateX(3)
				}
			})
		})
	}
}
