package rigid

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
)

// Objects is a pool whose objects have poses, as the node, entity and prefab pools of package scene do.
// A type of your own embeds a [pool.Pool] and adds the first two methods.
type Objects[T any] interface {
	// PoseAt returns the pose of the object in a live slot.
	PoseAt(slot int) (math32.Vector3, math32.Quaternion)
	// PlaceAt sets it. Several goroutines may call it at once, for different slots.
	PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion)

	OnSpawn(func(pool.Handle, *T))
	OnDespawn(func(pool.Handle, *T))
	All() iter.Seq2[pool.Handle, *T]
	Release(pool.Handle) error
	Slots() int
}

// Binding ties the objects of a pool to bodies in a world.
type Binding struct {
	world   *World // nil once closed
	objects interface {
		PoseAt(slot int) (math32.Vector3, math32.Quaternion)
		PlaceAt(slot int, position math32.Vector3, rotation math32.Quaternion)
		Release(pool.Handle) error
	}
	def    Body
	bodies []*body // by the object's slot
	live   int
	err    error
}

// watch is a bound body whose object the program may move, and the pose that the object last had. Every
// body is watched until its first step, and a kinematic one for good.
type watch struct {
	body     *body
	position math32.Vector3
	rotation math32.Quaternion
	stepped  bool
}

// Bind gives each object of a pool, live or yet to be spawned, a body like def for the length of its life.
// The body starts at the pose that the object has before its first step, whatever def's, and does not
// take on its scale. From then on, in each [World.Step]:
//
//   - a dynamic body that moves takes its object along;
//   - a kinematic body goes to wherever the program has put its object, as with [World.MoveTo];
//   - a static body stays.
//
// The world knows such a body by its object's handle alone: its methods take that, and its events and
// queries give it. The pool and the world may close in either order.
func Bind[T any](w *World, objects Objects[T], def Body) (*Binding, error) {
	def.Position, def.Rotation = math32.Vector3{}, math32.Quaternion{}
	if err := def.validate(); err != nil {
		return nil, err
	}
	if w.closed {
		return nil, fmt.Errorf("rigid: %w", pool.ErrClosed)
	}
	bound := &Binding{world: w, objects: objects, def: def, bodies: make([]*body, objects.Slots())}
	reserve(&w.watches, len(w.watches)+min(objects.Slots(), w.size))
	for h := range objects.All() {
		if err := bound.attach(h); err != nil {
			bound.Close()
			return nil, err
		}
	}
	objects.OnSpawn(func(h pool.Handle, _ *T) {
		if bound.world == nil || w.closed || !h.Alive() {
			return
		}
		if err := bound.attach(h); err != nil {
			bound.err = err
			_ = objects.Release(h) // it is alive
		}
	})
	objects.OnDespawn(func(h pool.Handle, _ *T) {
		if b := bound.bodyOf(h); b != nil {
			_ = w.bodies.Release(b.handle) // a binding holds only live bodies
		}
	})
	return bound, nil
}

// Err returns why an object last got no body, if any has since Err was last called. Such an object, as
// one with a NaN in its pose, is released at once, and its pool's Spawn returns [pool.ErrStale].
func (bound *Binding) Err() (err error) {
	err, bound.err = bound.err, nil
	return err
}

// Close removes the bodies and leaves the objects where they are. Later spawns get none. A program that
// closes the pool or the world need not call it.
func (bound *Binding) Close() {
	for _, b := range bound.bodies {
		if b != nil {
			_ = bound.world.bodies.Release(b.handle) // a binding holds only live bodies
		}
	}
	bound.world, bound.bodies = nil, nil
}

func (bound *Binding) attach(h pool.Handle) error {
	w, def := bound.world, &bound.def
	if w.find(h) != nil {
		return errors.New("rigid: the pool is bound to this world already")
	}
	def.Position, def.Rotation = bound.objects.PoseAt(h.Slot())
	if err := validatePose(def.Position, def.Rotation); err != nil {
		return err
	}
	b, err := w.spawn(def)
	if err != nil {
		return err
	}
	b.name, b.binding = h, bound
	for len(bound.bodies) <= h.Slot() {
		bound.bodies = append(bound.bodies, nil)
	}
	bound.bodies[h.Slot()] = b
	// The world holds a binding only while it has bodies, and so keeps no closed pool alive.
	if bound.live++; bound.live == 1 {
		w.bindings = append(w.bindings, bound)
	}
	b.watch, w.watches = int32(len(w.watches)), append(w.watches, watch{b, def.Position, def.Rotation, false})
	return nil
}

func (bound *Binding) detach(b *body) {
	w := bound.world
	w.unwatch(b)
	bound.bodies[b.name.Slot()], b.binding = nil, nil
	if bound.live--; bound.live == 0 {
		i := slices.Index(w.bindings, bound)
		w.bindings = slices.Delete(w.bindings, i, i+1)
	}
}

func (bound *Binding) bodyOf(h pool.Handle) *body {
	if i := h.Slot(); i < len(bound.bodies) && bound.bodies[i] != nil && bound.bodies[i].name == h {
		return bound.bodies[i]
	}
	return nil
}

func (w *World) unwatch(b *body) {
	if b.watch != none {
		last := len(w.watches) - 1
		w.watches[b.watch], w.watches[last].body.watch = w.watches[last], b.watch
		w.watches, b.watch = w.watches[:last], none
	}
}

// followObjects takes the watched bodies to where the program has put their objects.
func (w *World) followObjects() {
	for i := len(w.watches) - 1; i >= 0; i-- {
		seen := &w.watches[i]
		b := seen.body
		if position, rotation := b.binding.objects.PoseAt(b.name.Slot()); position != seen.position || rotation != seen.rotation {
			switch err := validatePose(position, rotation); {
			case err != nil:
				b.binding.err = err
			case !seen.stepped:
				w.teleport(b, position, rotation)
			default:
				w.aim(b, position, rotation, true)
			}
			seen.position, seen.rotation = position, rotation
		}
		if b.kinematic {
			seen.stepped = true
		} else {
			w.unwatch(b)
		}
	}
}

// placeObject takes a body's object, if it has one, to where the body is.
func (w *World) placeObject(b *body) {
	if b.binding == nil {
		return
	}
	position, rotation := b.modelPose()
	b.binding.objects.PlaceAt(b.name.Slot(), position, rotation)
	if b.watch != none {
		seen := &w.watches[b.watch]
		seen.position, seen.rotation = b.binding.objects.PoseAt(b.name.Slot())
	}
}
