package stage

import (
	"strconv"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const (
	muzzleHeight = 1.45
	muzzleReach  = 2.3
	bulletSpeed  = 11   // m/s
	sweep        = 0.02 // of the turret, in radians a step
	hitRadius    = 0.9
	swarm        = 7  // drones
	droneSteps   = 24 // between arrivals
	stepSeconds  = 1.0 / spawner.StepsPerSecond
)

type bullets struct {
	bullets, drones, flashes, turret, sparks cast
	fly, circle, fade, reclaim               func(pool.Handle) // start the tasks
	debris, arrivals                         *spawner.Emitter

	gun     pool.Handle
	heading float32
	turn    float32
	targets []target // the drones of this step
	note    func(pool.Handle, scene.Entity)
	steps   int64
	hits    int
}

type target struct {
	drone pool.Handle
	at    math32.Vector3
}

func newBullets(st *Stage) *bullets {
	g := &bullets{
		bullets: st.cast("bullets"), drones: st.cast("drones"), flashes: st.cast("flashes"), turret: st.cast("turret"), sparks: st.cast(sparksPool),
		debris: st.newBurst(-2, 0.4, 4.5, 8), arrivals: st.newBurst(-3, 0, 1, 0), turn: sweep, targets: make([]target, 0, 64),
	}
	g.note = func(h pool.Handle, e scene.Entity) { g.targets = append(g.targets, target{h, e.Position}) }
	g.fly = g.bullets.script(g.flyBullet)
	g.circle = g.drones.script(func(h pool.Handle, e scene.Entity) (scene.Entity, bool) {
		orbit := turnedAbout(math32.Vector3{Y: 1}, g.drones.motion(h).Spin.Y*stepSeconds)
		e.Position.ApplyQuaternion(&orbit)
		e.Position.Y += (muzzleHeight - e.Position.Y) * 0.05
		e.Rotation.Multiply(&orbit).Normalize()
		return e, true
	})
	g.fade = g.flashes.script(func(_ pool.Handle, e scene.Entity) (scene.Entity, bool) {
		e.Scale.SubScalar(0.14)
		e.Color = e.Color.Glowing(uint8(int(e.Color.Glow()) * 15 / 16))
		return e, true
	})
	g.reclaim = g.flashes.releaseWhen(func(e scene.Entity) bool { return e.Scale.X < 0.2 })
	for k := range st.sources {
		if st.sources[k].cast == g.bullets {
			st.sources[k].aim = g.fire
		}
	}
	return g
}

func (g *bullets) flyBullet(h pool.Handle, e scene.Entity) (scene.Entity, bool) {
	v := g.bullets.motion(h).Velocity
	e.Position.Add(v.MultiplyScalar(stepSeconds))
	for _, t := range g.targets {
		if t.at.DistanceToSquared(&e.Position) < hitRadius*hitRadius && g.drones.Release(t.drone) == nil {
			g.explode(t.at)
			_ = g.bullets.Release(h)
			break
		}
	}
	return e, true
}

func (g *bullets) explode(at math32.Vector3) {
	g.hits++
	burst(g.sparks, g.debris, at, 60)
	if h := g.flashes.spawn(at, spawner.Motion{}); h.Alive() {
		flash := g.flashes.get(h)
		flash.Scale.MultiplyScalar(2.8)
		flash.Color = flash.Color.Glowing(255)
		g.flashes.set(h, flash)
		g.fade(h)
		g.reclaim(h)
	}
}

func bearing(angle, length float32) math32.Vector3 {
	return math32.Vector3{X: length * math32.Sin(angle), Z: length * math32.Cos(angle)}
}

// fire takes the spawner's velocity as the scatter round the aim.
func (g *bullets) fire(_ math32.Vector3, m spawner.Motion) {
	aim, muzzle := bearing(g.heading, bulletSpeed), bearing(g.heading, muzzleReach)
	m.Velocity.Add(&aim)
	muzzle.Y = muzzleHeight
	g.fly(g.bullets.spawn(muzzle, m))
}

func (g *bullets) step() {
	if !g.gun.Alive() {
		g.gun = g.turret.spawn(math32.Vector3{Y: halfHeight(g.turret)}, spawner.Motion{})
	}
	if g.heading = math32.Mod(g.heading+g.turn, 2*math32.Pi); g.gun.Alive() {
		gun := g.turret.get(g.gun)
		gun.Rotation = turnedAbout(math32.Vector3{Y: 1}, g.heading)
		g.turret.set(g.gun, gun)
	}
	if g.steps++; g.steps <= swarm || g.steps%droneSteps == 0 && g.drones.Len() < swarm {
		_, thrown := g.arrivals.Next()
		luck := thrown.Velocity // from -1 to 1 in x and z
		at := bearing(luck.X*math32.Pi, 9.5+2.5*luck.Z)
		at.Y = min(float32(g.steps), 14) // the first are there at once, the others drop in
		g.circle(g.drones.spawn(at, spawner.Motion{Spin: math32.Vector3{Y: 0.15*luck.Z - 0.35}}))
	}
	g.targets = g.targets[:0]
	g.drones.each(g.note)
}

func (g *bullets) steer(by int) { g.turn = -sweep * float32(by) }

func (g *bullets) appendScore(text []byte) []byte {
	return append(strconv.AppendInt(text, int64(g.hits), 10), " hits   arrow keys turn the turret"...)
}
