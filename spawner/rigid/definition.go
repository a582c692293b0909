package rigid

import (
	"errors"
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// State is where a body is and how it moves, in the world's frame.
type State struct {
	Position math32.Vector3    // of the model's origin, wherever the centre of mass is
	Rotation math32.Quaternion // the zero value is unrotated
	Velocity math32.Vector3    // of the centre of mass, in m/s
	Spin     math32.Vector3    // angular velocity, in rad/s
}

// Layers is a set of up to 32 groups of bodies, a bit each.
type Layers uint32

// DefaultLayer is the layer of the ground, and of a body that names none.
const DefaultLayer Layers = 1

// Body describes a body to spawn. It is dynamic unless it is Static, Kinematic or a Sensor.
type Body struct {
	Shape *Shape
	State
	Mass        float32 // in kg; 0 means 1
	Friction    float32 // 0 is ice; a contact uses the geometric mean of its two bodies'
	Restitution float32 // from 0, no bounce, to 1; a contact uses the greater of its two bodies'
	Static      bool    // an obstacle that never moves; Mass, Velocity and Spin play no part
	Kinematic   bool    // an obstacle that the program moves, by MoveTo or a velocity, and that nothing stops
	Sensor      bool    // stops nothing and reports what enters and leaves it; static unless Kinematic

	// Damping and SpinDamping are the shares of velocity and of spin lost in a second, as rates in 1/s.
	Damping, SpinDamping float32
	// RollingResistance is the slope on which a ball would just not roll. Nil means 0.05 for a sphere or
	// a hull, and 0 for a box. A contact uses the greater of its dynamic bodies', and at most its friction.
	RollingResistance *float32

	// Two bodies pass through each other, and a sensor misses a body, if either ignores a layer of the other.
	Layers  Layers // 0 means DefaultLayer
	Ignores Layers
}

const defaultRollingResistance = 0.05

func (d *Body) validate() error {
	switch {
	case d.Shape == nil || d.Shape.scale == 0:
		return errors.New("rigid: the body has no shape: make one with Box, Sphere, Fit or Mesh")
	case d.Static && d.Kinematic:
		return errors.New("rigid: the body is both Static and Kinematic: choose one")
	case d.Shape.mesh != nil && (d.Sensor || !d.Static && !d.Kinematic):
		return errors.New("rigid: a mesh has no inside, so its body must be Static or Kinematic, and no Sensor: use Fit for others")
	case d.Mass != 0 && !within(d.Mass, minMass, maxMass):
		return fmt.Errorf("rigid: mass is %g: give %g to %g kg", d.Mass, minMass, maxMass)
	case !within(d.Friction, 0, maxFriction):
		return fmt.Errorf("rigid: friction is %g: give 0 to %d", d.Friction, maxFriction)
	case !within(d.Restitution, 0, 1):
		return fmt.Errorf("rigid: restitution is %g: give 0 to 1", d.Restitution)
	case !within(d.Damping, 0, maxDamping) || !within(d.SpinDamping, 0, maxDamping):
		return fmt.Errorf("rigid: damping is %g and spin damping is %g: give 0 to %g", d.Damping, d.SpinDamping, maxDamping)
	case d.RollingResistance != nil && !within(*d.RollingResistance, 0, maxFriction):
		return fmt.Errorf("rigid: rolling resistance is %g: give 0 to %d", *d.RollingResistance, maxFriction)
	}
	if err := validatePose(d.Position, d.Rotation); err != nil {
		return err
	}
	return validateVelocity(d.Velocity, d.Spin)
}

const huge = 1e18

func validatePose(position math32.Vector3, rotation math32.Quaternion) error {
	switch {
	case !shorter(vec.V(position), maxDistance):
		return fmt.Errorf("rigid: position is %v: give one within %g m of the origin", position, maxDistance)
	case rotation != math32.Quaternion{} && !within(vec.Quat(rotation).Len2(), 1/huge, huge):
		return fmt.Errorf("rigid: rotation is %v: give a unit quaternion", rotation)
	}
	return nil
}

func validateVelocity(velocity, spin math32.Vector3) error {
	if !shorter(vec.V(velocity), huge) || !shorter(vec.V(spin), huge) {
		return fmt.Errorf("rigid: velocity is %v and spin is %v: give finite numbers", velocity, spin)
	}
	return nil
}
