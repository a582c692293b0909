package scene

import (
	"errors"
	"fmt"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/model"
)

// A joint is a named node of a model's file.
type joint struct {
	number int
	unit   math32.Vector3 // the scale that gives its axes a length of 1 at rest, in the pool's model
}

// Joint returns where a named joint, or any other named node of an animated model, is now. Like the
// object's own transform, that is relative to the object's parent. Its scale is the object's, times
// any that the clip adds, so SetTransform hangs a sword on it.
//
// It works out that one joint from the clip's own keys. Only the first use of a name allocates.
func (p *modelPool[T]) Joint(h pool.Handle, name string) (Transform, error) {
	object, live := p.Transform(h)
	if !live {
		return Transform{}, pool.ErrStale
	}
	j, err := p.joint(name)
	if err != nil {
		return Transform{}, err
	}
	var posed math32.Matrix4
	if t := p.track(h); t == nil {
		posed = p.Model().jointAt(j.number, model.Rest, 0)
	} else {
		a, now := &p.animation, p.objects.Now()
		for _, l := range t.Layers(a.fades.Of(h), now) {
			if l.Share > 0 { // as the shader does, it blends matrices
				for k, v := range p.Model().jointAt(j.number, l.Clip.Number(), float32(l.Seconds(a.clips[l.Clip], now))) {
					posed[k] += l.Share * v
				}
			}
		}
	}
	var placed, unit math32.Matrix4
	object.Pose = object.orUnrotated()
	placed.Compose(&object.Position, &object.Rotation, &object.Scale).Multiply(&posed).Multiply(unit.MakeScale(j.unit.X, j.unit.Y, j.unit.Z))
	return decompose(&placed, object.Rotation), nil
}

func (p *modelPool[T]) joint(name string) (joint, error) {
	j, known := p.animation.joints[name]
	if known {
		return j, nil
	}
	m := p.Model()
	if m.asset.clips == nil {
		return j, errors.New("scene: the model has no clips, and so no joints")
	}
	if j.number, known = m.asset.clips.Rig.Joint(name); !known {
		return j, fmt.Errorf("scene: the model has no joint %q; Model.Nodes lists them", name)
	}
	rest := m.jointAt(j.number, model.Rest, 0)
	for k := range 3 {
		axis := math32.Vector3{X: rest[4*k], Y: rest[4*k+1], Z: rest[4*k+2]}
		length := axis.Length()
		if length == 0 { // hidden until a clip scales it up
			length = m.size / m.FileSize()
		}
		j.unit.SetComponent(k, 1/length)
	}
	if p.animation.joints == nil {
		p.animation.joints = map[string]joint{}
	}
	p.animation.joints[name] = j
	return j, nil
}

// jointAt returns the matrix from a joint's space to that of an object.
func (m *Model) jointAt(joint, clip int, seconds float32) math32.Matrix4 {
	fit, s := m.fit(), m.asset.clips.Scale
	inRig := m.asset.clips.Rig.JointAt(joint, clip, seconds)
	return *fit.Multiply(new(math32.Matrix4).MakeScale(s, s, s)).Multiply(&inRig)
}

// decompose drops any shear. A flattened matrix has no rotation of its own, and gets the given one.
func decompose(m *math32.Matrix4, otherwise math32.Quaternion) (t Transform) {
	m.Decompose(&t.Position, &t.Rotation, &t.Scale)
	if t.Scale.X*t.Scale.Y*t.Scale.Z == 0 {
		t.Rotation = otherwise
	}
	t.Rotation.Normalize()
	return t
}
