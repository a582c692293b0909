package rigid

import (
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// State returns the state of a body, or false if h names no live body of this world.
func (w *World) State(h pool.Handle) (State, bool) {
	b := w.find(h)
	if b == nil {
		return State{}, false
	}
	position, rotation := b.modelPose()
	return State{position, rotation, math32.Vector3(b.velocity), math32.Vector3(b.spin)}, true
}

// SetPose puts a body of any kind somewhere else at once, and its object if it is bound. It meets nothing
// on the way, loses its contacts and keeps its velocity.
func (w *World) SetPose(h pool.Handle, position math32.Vector3, rotation math32.Quaternion) error {
	b := w.find(h)
	if b == nil {
		return pool.ErrStale
	}
	if err := validatePose(position, rotation); err != nil {
		return err
	}
	w.teleport(b, position, rotation)
	w.placeObject(b)
	return nil
}

func (w *World) teleport(b *body, position math32.Vector3, rotation math32.Quaternion) {
	if b.kinematic && b.rank != none && w.movers[b.rank].arrived {
		b.velocity, b.spin = vec.V{}, vec.V{}
	}
	w.takeOut(b)
	b.setFrame(b.shape.frame(position, rotation))
	w.putIn(b)
}

// SetVelocity sets the velocity of a body's centre of mass, in m/s, and its spin, in rad/s. A kinematic
// body keeps them until it is given others or a pose to move to. A static body ignores them.
func (w *World) SetVelocity(h pool.Handle, velocity, spin math32.Vector3) error {
	b := w.find(h)
	if b == nil {
		return pool.ErrStale
	}
	if err := validateVelocity(velocity, spin); err != nil {
		return err
	}
	switch {
	case b.dynamic():
		w.launch(b, vec.V(velocity), vec.V(spin))
	case b.kinematic:
		b.setVelocity(vec.V(velocity), vec.V(spin))
		*w.mover(b) = mover{body: b}
	}
	return nil
}

// Push gives a body an impulse, in N·s, through its centre of mass. A static or kinematic body ignores it.
func (w *World) Push(h pool.Handle, impulse math32.Vector3) error {
	b := w.find(h)
	if b == nil {
		return pool.ErrStale
	}
	return w.push(b, vec.V(impulse), vec.V{})
}

// PushAt is like Push, at a point in the world's frame, so that it also sets the body spinning.
func (w *World) PushAt(h pool.Handle, impulse, point math32.Vector3) error {
	b := w.find(h)
	if b == nil {
		return pool.ErrStale
	}
	return w.push(b, vec.V(impulse), vec.V(point).Sub(b.pos))
}

func (w *World) push(b *body, impulse, arm vec.V) error {
	if !shorter(impulse, maxImpulse) || !shorter(arm, maxDistance) {
		return fmt.Errorf("rigid: impulse is %v at %v from the centre: give at most %g N·s within %g m",
			impulse, arm, maxImpulse, maxDistance)
	}
	if b.dynamic() {
		var invInertia vec.Mat
		b.invInertia(&invInertia)
		w.launch(b, b.velocity.AddScaled(impulse, b.invMass), b.spin.Add(invInertia.Mul(arm.Cross(impulse))))
	}
	return nil
}

// launch wakes a dynamic body with a new velocity.
func (w *World) launch(b *body, velocity, spin vec.V) {
	w.wake(b)
	b.setVelocity(velocity, spin)
	b.rest, b.slow, w.disturbed = 0, 0, true
	w.list.bounds[b.rank] = b.reach(w.drop())
}
