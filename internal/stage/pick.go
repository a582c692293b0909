package stage

import (
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

// Picked describes the object that a click has chosen.
type Picked struct {
	Pool          string
	Handle        pool.Handle
	Age, Lifetime time.Duration // the latter is 0 if the pool has none
	Centre        math32.Vector3
	Radius        float32
}

// Click picks the first object on a ray. If the ray meets the level or the ground first, it throws a
// burst from there.
func (st *Stage) Click(ray scene.Ray) {
	st.picked = pool.Handle{}
	floor, onFloor := st.floorOn(ray)
	if onFloor {
		ray.Length = floor.Distance
	}
	for k, p := range st.pools {
		if hit, ok := p.Raycast(ray); ok {
			st.picked, st.pickedPool, ray.Length = hit.Handle, k, hit.Distance
		}
	}
	if onFloor && !st.picked.Alive() {
		st.Throw(*floor.Point.Add(floor.Normal.MultiplyScalar(2)))
	}
}

func (st *Stage) floorOn(ray scene.Ray) (scene.Hit, bool) {
	if st.level != nil {
		return st.level.Raycast(ray)
	}
	along := -ray.Origin.Y / ray.Direction.Y
	at := *ray.Direction.MultiplyScalar(along).Add(&ray.Origin)
	return scene.Hit{Point: at, Normal: math32.Vector3{Y: 1}, Distance: along}, along > 0 && along < ray.Length
}

// Throw throws a burst of objects.
func (st *Stage) Throw(from math32.Vector3) {
	p := st.pools[0]
	if st.game != nil {
		p = st.pool(sparksPool)
	}
	burst(p, st.click, from, 20)
}

// Picked returns the object that was last clicked on, while it lives.
func (st *Stage) Picked() (Picked, bool) {
	if !st.picked.Alive() {
		return Picked{}, false
	}
	p, spec := st.pools[st.pickedPool], &st.Scene.Pools[st.pickedPool]
	t, centre, extent := p.transform(st.picked), p.centre, p.Model().Extent()
	return Picked{
		Pool: spec.Name, Handle: st.picked, Age: p.Slot(st.picked.Slot()).Age, Lifetime: spec.Options.Lifetime,
		Centre: *centre.Multiply(&t.Scale).ApplyQuaternion(&t.Rotation).Add(&t.Position), Radius: extent.Multiply(&t.Scale).Length() / 2,
	}, true
}
