package rigid

import (
	"errors"
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// mover is a body that the solver does not move, and that the coming step must attend to: a kinematic
// one on its way, or any that has just been put where it is.
type mover struct {
	body *body
	pos  vec.V // its goal
	turn vec.Quat

	aimed    bool // it has a goal
	followed bool // the goal is where its object stands already
	arrived  bool // its velocity is only what took it to the last goal
}

// MoveTo has the next step take a kinematic body to a pose. It pushes what is in its way and carries what
// rests on it, and then stops. Further than a body can go in a step, 8 m, it jumps as with SetPose.
func (w *World) MoveTo(h pool.Handle, position math32.Vector3, rotation math32.Quaternion) error {
	b := w.find(h)
	switch {
	case b == nil:
		return pool.ErrStale
	case !b.kinematic:
		return errors.New("rigid: only a Kinematic body can be moved to a pose: use SetPose for others")
	}
	if err := validatePose(position, rotation); err != nil {
		return err
	}
	w.aim(b, position, rotation, false)
	return nil
}

func (w *World) aim(b *body, position math32.Vector3, rotation math32.Quaternion, followed bool) {
	pos, turn := b.shape.frame(position, rotation)
	if !shorter(pos.Sub(b.pos), maxSpeed*dt) {
		b.velocity, b.spin = vec.V{}, vec.V{}
		w.teleport(b, position, rotation)
	}
	*w.mover(b) = mover{body: b, pos: pos, turn: turn, aimed: true, followed: followed}
}

// mover lists a body for the coming step.
func (w *World) mover(b *body) *mover {
	if w.disturbed = true; b.rank == none {
		b.rank, w.movers = int32(len(w.movers)), append(w.movers, mover{body: b})
	}
	return &w.movers[b.rank]
}

func (w *World) dropMover(b *body) {
	if b.rank != none {
		last := len(w.movers) - 1
		w.movers[b.rank], w.movers[last].body.rank = w.movers[last], b.rank
		w.movers, b.rank = w.movers[:last], none
	}
}

// treeOf returns the tree that holds a body which the solver does not move.
func (w *World) treeOf(b *body) *geom.DynamicTree {
	if b.sensor {
		return &w.sensors.tree
	}
	return &w.obstacles
}

// startMovers gives the movers their velocities for this step, and wakes what they will touch.
func (w *World) startMovers() {
	for i := range w.movers {
		m := &w.movers[i]
		b := m.body
		if m.aimed {
			b.velocity, b.spin = m.pos.Sub(b.pos).Scale(1/dt), turnBetween(b.turn, m.turn).Scale(1/dt)
		} else if m.arrived {
			b.velocity, b.spin = vec.V{}, vec.V{}
		}
		if b.moving() {
			// With room for a few more steps, most need not change the tree.
			tree, reach := w.treeOf(b), b.path()
			if stored, box := tree.Box(b.proxy), reach.box(); !stored.Contains(&box) {
				tree.Move(b.proxy, reach.swept(b.velocity.Scale(4*dt)).box())
			}
		}
		if !b.sensor && (b.moving() || w.isNew(b)) {
			w.wakeNear(b)
		}
	}
}

// turnBetween returns the axis times the angle of the shortest turn from one rotation to another.
func turnBetween(from, to vec.Quat) vec.V {
	if from == to {
		return vec.V{}
	}
	q := to.Mul(from.Inverse())
	axis := vec.V{X: q.X, Y: q.Y, Z: q.Z}
	return axis.Unit().Scale(2 * vec.Sign(q.W) * float32(math.Atan2(float64(axis.Len()), float64(vec.Abs(q.W)))))
}

// motionOf returns an obstacle's index in the solver. All that stand still share the ground's.
func (w *World) motionOf(a *body) int32 {
	if a.moving() {
		return int32(len(w.list.bodies)) + a.rank
	}
	return groundRank
}

// advanceMovers tells the solver how far the movers have come after some time.
func (w *World) advanceMovers(seconds float32) {
	motions := w.solver.motions[len(w.list.bodies):]
	for i := range w.movers {
		b := w.movers[i].body
		motions[i] = motion{velocity: screw{b.velocity, b.spin}, shift: screw{b.velocity.Scale(seconds), b.spin.Scale(seconds)}}
	}
}

// finishMovers puts the movers where the step has taken them.
func (w *World) finishMovers() {
	for i := range w.movers {
		m := &w.movers[i]
		b := m.body
		if !m.aimed {
			m.pos, m.turn = b.pos.AddScaled(b.velocity, dt), vec.Turn(b.spin.Scale(dt)).Mul(b.turn).Unit()
		}
		if m.aimed || b.moving() {
			if b.setFrame(m.pos, m.turn); !m.followed {
				w.placeObject(b)
			}
		}
		m.arrived, m.aimed, m.followed = m.aimed, false, false
	}
}

// dropStillMovers keeps those for the next step that moved in this one.
func (w *World) dropStillMovers() {
	for _, m := range slices.Backward(w.movers) {
		if !m.body.moving() {
			w.dropMover(m.body)
		}
	}
}
