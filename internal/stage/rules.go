package stage

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

func newBurst(seed uint64, extent, sideways, up float32) *spawner.Emitter {
	e, _ := spawner.NewEmitter(spawner.Options{ // the options are constants, and valid
		Shape: spawner.Sphere, Extent: math32.Vector3{X: extent, Y: extent, Z: extent}, Spin: spawner.Spread(6), Seed: seed,
		Velocity: spawner.Range{Min: math32.Vector3{X: -sideways, Y: up / 3, Z: -sideways}, Max: math32.Vector3{X: sideways, Y: up, Z: sideways}},
	})
	return e
}

func burst(p *scenefile.Pool, from *spawner.Emitter, at math32.Vector3, n int) {
	for range n {
		offset, motion := from.Next()
		p.Spawn(*offset.Add(&at), motion)
	}
}

// burningOut has a spark start white-hot, and shrink away at the end.
func burningOut() scene.OverLife {
	return scene.OverLife{Size: []float32{1, 1, 1, 0}, Color: []scene.Color{scene.White.Glowing(200), scene.White, scene.White, scene.White}}
}

func turnedAbout(axis math32.Vector3, angle float32) (q math32.Quaternion) {
	q.SetFromAxisAngle(&axis, angle)
	return q
}

// standing returns the height at which an object of a pool stands on the ground.
func standing(p *scenefile.Pool) float32 { return -p.Model().Bounds().Min.Y }
