package stage

import (
	"strconv"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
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
	stepSeconds  = 1.0 / spawner.StepsPerSecond
)

type bullets struct {
	bullets, drones, flashes, turret, sparks             *objectPool
	startFlight, startOrbit, startFade, releaseWhenFaded func(pool.Handle)
	debris, arrivals                                     *spawner.Emitter

	gun       pool.Handle
	heading   float32
	turn      float32
	targets   []target          // the drones of this step
	addTarget func(pool.Handle) // made once, since a new closure is allocated
	steps     int64
	hits      int
}

type target struct {
	drone pool.Handle
	at    math32.Vector3
}

func newBullets(st *Stage) *bullets {
	g := &bullets{
		bullets: st.pool("bullets"), drones: st.pool("drones"), flashes: st.pool("flashes"), turret: st.pool("turret"), sparks: st.pool(sparksPool),
		debris: st.newBurst(-2, 0.4, 4.5, 8), arrivals: st.newBurst(-3, 0, 1, 0), turn: sweep, targets: make([]target, 0, 64),
	}
	g.addTarget = func(h pool.Handle) { g.targets = append(g.targets, target{h, g.drones.transform(h).Position}) }
	g.startFlight, g.startOrbit, g.startFade = g.bullets.newTask(g.fly), g.drones.newTask(g.orbit), g.flashes.newTask(g.fade)
	g.releaseWhenFaded = g.flashes.newReleaseTest(func(h pool.Handle) bool { return g.flashes.transform(h).Scale.X < 0.2 })
	for k := range st.emitters {
		if st.emitters[k].pool == g.bullets {
			st.emitters[k].spawn = g.fire
		}
	}
	return g
}

func (g *bullets) fly(bullet pool.Handle) bool {
	t, velocity := g.bullets.transform(bullet), g.bullets.motion(bullet).Velocity
	t.Position.Add(velocity.MultiplyScalar(stepSeconds))
	_ = g.bullets.SetTransform(bullet, t)
	for _, target := range g.targets {
		if target.at.DistanceToSquared(&t.Position) < hitRadius*hitRadius && g.drones.Release(target.drone) == nil {
			g.explode(target.at)
			_ = g.bullets.Release(bullet)
			break
		}
	}
	return true
}

func (g *bullets) orbit(drone pool.Handle) bool {
	t, turn := g.drones.transform(drone), turnedAbout(math32.Vector3{Y: 1}, g.drones.motion(drone).Spin.Y*stepSeconds)
	t.Position.ApplyQuaternion(&turn)
	t.Position.Y += (muzzleHeight - t.Position.Y) * 0.05
	t.Rotation.Multiply(&turn).Normalize()
	_ = g.drones.SetTransform(drone, t)
	return true
}

func (g *bullets) fade(flash pool.Handle) bool {
	t := g.flashes.transform(flash)
	t.Scale.SubScalar(0.14)
	_ = g.flashes.SetTransform(flash, t)
	g.flashes.dimGlow(flash, 16)
	return true
}

func (g *bullets) explode(at math32.Vector3) {
	g.hits++
	burst(g.sparks, g.debris, at, 60)
	if flash := g.flashes.spawn(at, spawner.Motion{}); flash.Alive() {
		t := g.flashes.transform(flash)
		t.Scale.MultiplyScalar(2.8)
		_ = g.flashes.SetTransform(flash, t)
		g.flashes.setGlow(flash, 255)
		g.startFade(flash)
		g.releaseWhenFaded(flash)
	}
}

func bearing(angle, length float32) math32.Vector3 {
	return math32.Vector3{X: length * math32.Sin(angle), Z: length * math32.Cos(angle)}
}

// fire takes the spawner's velocity as the scatter round the aim.
func (g *bullets) fire(_ math32.Vector3, m spawner.Motion) pool.Handle {
	aim, muzzle := bearing(g.heading, bulletSpeed), bearing(g.heading, muzzleReach)
	m.Velocity.Add(&aim)
	muzzle.Y = muzzleHeight
	h := g.bullets.spawn(muzzle, m)
	g.startFlight(h)
	return h
}

func (g *bullets) step() {
	if !g.gun.Alive() {
		g.gun = g.turret.spawn(math32.Vector3{Y: g.turret.standing}, spawner.Motion{})
	}
	if g.heading = math32.Mod(g.heading+g.turn, 2*math32.Pi); g.gun.Alive() {
		gun := g.turret.transform(g.gun)
		gun.Rotation = turnedAbout(math32.Vector3{Y: 1}, g.heading)
		_ = g.turret.SetTransform(g.gun, gun)
	}
	if g.steps++; g.steps <= maxDrones || g.steps%droneSteps == 0 && g.drones.Len() < maxDrones {
		_, motion := g.arrivals.Next()
		random := motion.Velocity // from -1 to 1 in x and z
		at := bearing(random.X*math32.Pi, 9.5+2.5*random.Z)
		at.Y = min(float32(g.steps), 14) // the first are there at once, the others drop in
		g.startOrbit(g.drones.spawn(at, spawner.Motion{Spin: math32.Vector3{Y: 0.15*random.Z - 0.35}}))
	}
	g.targets = g.targets[:0]
	g.drones.each(g.addTarget)
}

func (g *bullets) steer(by int) { g.turn = -sweep * float32(by) }

func (g *bullets) appendScore(text []byte) []byte {
	return append(strconv.AppendInt(text, int64(g.hits), 10), " hits   arrow keys turn the turret"...)
}
