package stage

import (
	"strconv"

	"github.com/g3n/engine/math32"

	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

const (
	muzzleHeight = 1.45
	muzzleReach  = 2.3
	bulletSpeed  = 11   // m/s
	sweep        = 0.02 // of the turret, in radians a step
	hitRadius    = 0.9
	maxDrones    = 7
	droneSteps   = 24 // between arrivals
	flashTime    = 19 * spawner.Step
	stepSeconds  = 1.0 / spawner.StepsPerSecond
)

type bullets struct {
	bullets, drones, flashes, turret, sparks *scenefile.Pool
	debris, arrivals                         *spawner.Emitter

	gun     pool.Handle
	heading float32
	turn    float32
	steps   int64
	hits    int
}

func newBullets(s *scenefile.Scene, seed uint64) rules {
	g := &bullets{
		bullets: s.Pool("bullets"), drones: s.Pool("drones"), flashes: s.Pool("flashes"), turret: s.Pool("turret"), sparks: s.Pool(spec.Sparks),
		debris: newBurst(spec.Stream(seed, -2), 0.4, 4.5, 8), arrivals: newBurst(spec.Stream(seed, -3), 0, 1, 0), turn: sweep,
	}
	g.bullets.OnStep(g.fly)
	g.drones.OnStep(g.orbit)
	_ = g.flashes.SetOverLife(scene.OverLife{Size: []float32{1.6, 2.8, 3, 3}, Color: []scene.Color{0xffffff, 0xffb340, 0xff5020}, Opacity: []float32{1, 0.9, 0}})
	_ = g.sparks.SetOverLife(burningOut())
	for _, sp := range s.Spawners {
		if sp.Pool == g.bullets {
			sp.Spawn = g.fire
		}
	}
	return g
}

func (g *bullets) fly(bullet pool.Handle) {
	t, _ := g.bullets.Transform(bullet)
	velocity := g.bullets.Motion(bullet).Velocity
	t.Position.Add(velocity.MultiplyScalar(stepSeconds))
	_ = g.bullets.SetTransform(bullet, t)
	if drone, _, hit := g.drones.Nearest(t.Position, hitRadius, pool.Handle{}); hit {
		g.explode(drone)
		_ = g.bullets.Release(bullet)
	}
}

func (g *bullets) orbit(drone pool.Handle) {
	t, _ := g.drones.Transform(drone)
	turn := turnedAbout(math32.Vector3{Y: 1}, g.drones.Motion(drone).Spin.Y*stepSeconds)
	t.Position.ApplyQuaternion(&turn)
	t.Position.Y += (muzzleHeight - t.Position.Y) * 0.05
	t.Rotation.Multiply(&turn).Normalize()
	_ = g.drones.SetTransform(drone, t)
}

func (g *bullets) explode(drone pool.Handle) {
	t, _ := g.drones.Transform(drone)
	_ = g.drones.Release(drone)
	g.hits++
	burst(g.sparks, g.debris, t.Position, 60)
	_ = g.flashes.ReleaseAfter(g.flashes.Spawn(t.Position, spawner.Motion{}), flashTime)
}

func bearing(angle, length float32) math32.Vector3 {
	return math32.Vector3{X: length * math32.Sin(angle), Z: length * math32.Cos(angle)}
}

// fire takes the spawner's velocity as the scatter round the aim.
func (g *bullets) fire(_ math32.Vector3, m spawner.Motion) pool.Handle {
	aim, muzzle := bearing(g.heading, bulletSpeed), bearing(g.heading, muzzleReach)
	m.Velocity.Add(&aim)
	muzzle.Y = muzzleHeight
	return g.bullets.Spawn(muzzle, m)
}

func (g *bullets) step() {
	if !g.gun.Alive() {
		g.gun = g.turret.Spawn(math32.Vector3{Y: standing(g.turret)}, spawner.Motion{})
	}
	if g.heading = math32.Mod(g.heading+g.turn, 2*math32.Pi); g.gun.Alive() {
		gun, _ := g.turret.Transform(g.gun)
		gun.Rotation = turnedAbout(math32.Vector3{Y: 1}, g.heading)
		_ = g.turret.SetTransform(g.gun, gun)
	}
	if g.steps++; g.steps <= maxDrones || g.steps%droneSteps == 0 && g.drones.Stats().Active < maxDrones {
		_, motion := g.arrivals.Next()
		random := motion.Velocity // from -1 to 1 in x and z
		at := bearing(random.X*math32.Pi, 9.5+2.5*random.Z)
		at.Y = min(float32(g.steps), 14) // the first are there at once, the others drop in
		g.drones.Spawn(at, spawner.Motion{Spin: math32.Vector3{Y: 0.15*random.Z - 0.35}})
	}
}

func (g *bullets) steer(by int) { g.turn = -sweep * float32(by) }

func (g *bullets) appendScore(text []byte) []byte {
	return append(strconv.AppendInt(text, int64(g.hits), 10), " hits   arrow keys turn the turret"...)
}
