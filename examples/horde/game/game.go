// Package game is a tank that holds off a horde. It calls no GL, so it also runs without a window.
package game

import (
	"context"
	"image/png"
	"math/rand/v2"
	"time"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/assets"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
	"github.com/respawn/respawn/scene/overlay"
	"github.com/respawn/respawn/spawner"
	"github.com/respawn/respawn/spawner/rigid"
)

const dt, gravity, valleys = 1.0 / spawner.StepsPerSecond, 22, 7 // seconds a step; m/s²; how many the land has

type (
	vec    = math32.Vector3
	movers = scene.Pool[vec] // each object's data is its velocity
	enemy  struct {
		velocity, heading           vec
		health, size, opacity, glow float32
	}
)

// Game is the pools and the state of play.
type Game struct {
	*scene.Set
	Camera *camera.Camera
	Manual bool // a player has taken over

	enemies                              *scene.Pool[enemy]
	tanks, bullets, shells, dead         *movers
	fire, sparks, rings, numbers, debris *movers
	flashes                              *scene.PrefabPool[*light.Point]
	world                                *rigid.World
	random                               *rand.Rand
	found                                []pool.Handle // kept, so that a query allocates nothing
	tank, selected                       pool.Handle
	steps, kills                         int
	health                               float32
	aim                                  vec
	held                                 [window.KeyLast + 1]float32 // 1 for a key that is down
}

// New returns a game against so many copies of a creature, which has the clips Walk, Run, Attack and Die.
func New(opts scene.SetOptions, seed uint64, creature *scene.Model, enemies int) *Game {
	g := &Game{Set: scene.NewSet(opts), random: rand.New(rand.NewPCG(seed, 0)), found: make([]pool.Handle, 0, enemies)}
	g.Camera = camera.NewPerspective(1, 1, 200, 32, camera.Vertical)
	g.Camera.SetPosition(0, 16, 32)
	g.Camera.LookAt(&vec{Z: -6.5}, &vec{Y: 1})
	sun := light.NewDirectional(math32.NewColorHex(0xffd2a0), 0.9)
	sun.SetPosition(-3, 2.4, 1)
	g.Root.Add(sun).Add(light.NewAmbient(math32.NewColorHex(0x9098ff), 0.45))
	g.Background, g.Shadows = *math32.NewColorHex(0x17152e), scene.NewShadows(sun, 24, 800)

	g.enemies = Must(scene.NewPool[enemy](g.Set, "enemies", creature, pool.Options{Size: enemies}))
	g.dead = g.add("dead", creature, 400, 1.2, scene.OverLife{Opacity: []float32{1, 1, 1, 1, 0}})
	_, _ = g.enemies.Prepare(), g.dead.Prepare() // bake the clips now, and not in a frame
	g.enemies.SetDetail(2.5)
	g.tanks = g.add("tank", Load("horde/tank.glb"), 1, 0, scene.OverLife{})
	g.bullets = g.add("bullets", Load("horde/bolt.glb"), 32, 0.7, scene.OverLife{Color: []scene.Color{0xa0ffff, 0x2090ff}})
	g.debris = g.add("debris", Load("horde/rock.glb"), 64, 2.5, scene.OverLife{Size: []float32{1, 1, 1, 1, 1, 0}})
	g.rings = g.add("rings", Load("horde/ring.glb"), 8, 0.3, scene.OverLife{Size: []float32{1, 4, 5}, Opacity: []float32{1, 0.6, 0}})
	glow := sprite("horde/spark.png", scene.SpriteOptions{Additive: true})
	g.shells = g.add("shells", glow, 8, 0, scene.OverLife{})
	g.sparks = g.add("sparks", glow, 600, 0.6, scene.OverLife{Color: []scene.Color{0xffffff, 0xffb050, 0xd03010, 0}})
	flames := sprite("horde/fire.png", scene.SpriteOptions{Additive: true, Columns: 4, Rows: 4})
	g.fire = g.add("fire", flames, 24, 0.65, scene.OverLife{Size: []float32{0.4, 0.9, 1, 1.1, 1.15}, Frames: 16})
	digits := sprite("horde/numbers.png", scene.SpriteOptions{Columns: 10, Rows: 10})
	g.numbers = g.add("numbers", digits, 120, 0.5, scene.OverLife{Size: []float32{0.5, 1.1, 1, 1, 0.9, 0}})
	newLight := func() (*light.Point, error) { return light.NewPoint(math32.NewColorHex(0xff8030), 0), nil }
	g.flashes = Must(scene.NewPrefabPool(newLight, pool.Options{Size: 2, WhenEmpty: pool.RecycleOldest, Lifetime: time.Second / 3}))
	_ = g.Add("flashes", g.flashes)
	for _, p := range []scene.Drawable{g.enemies, g.dead, g.tanks, g.debris, Must(g.AddScenery(Load("horde/hills.glb")))} {
		g.Shadows.Add(p)
	}
	g.Shadows.AddReceiver(Must(g.AddScenery(Load("horde/basin.glb"))))

	// The ground is a body, on which debris lands and rays find the height.
	ground := Must(model.Read(assets.FS, "horde/ground.glb")).Parts[0]
	g.world = Must(rigid.NewWorld(rigid.Options{Size: 65, NoGround: true, Gravity: &vec{Y: -gravity}, Threads: 1}))
	Must(g.world.Spawn(rigid.Body{Shape: Must(rigid.Mesh(ground.Positions, ground.Indices)), Static: true, Friction: 1}))
	Must(rigid.Bind(g.world, g.debris, rigid.Body{Shape: Must(rigid.Fit(g.debris.Model().Vertices())), Friction: 0.6}))
	g.restart()
	return g
}

// add makes a pool whose objects change as they age, with no code. A life of 0 seconds has no end.
func (g *Game) add(name string, m *scene.Model, size int, seconds float64, look scene.OverLife) *movers {
	opts := pool.Options{Size: size, WhenEmpty: pool.RecycleOldest, Lifetime: time.Duration(seconds * float64(time.Second))}
	p := Must(scene.NewPool[vec](g.Set, name, m, opts))
	_ = p.SetOverLife(look)
	return p
}

func (g *Game) restart() {
	g.Pools.ReleaseAll()
	g.tank, g.steps, g.kills, g.health = emit(g.tanks, vec{}, 1, vec{}), 0, 0, 100
	g.reinforce(12, 1)
}

// reinforce fills the pool with enemies, who come down the valleys from at least so far away.
func (g *Game) reinforce(nearest, opacity float32) {
	for g.enemies.Len() < g.enemies.Slots() {
		valley := g.random.IntN(valleys)
		at := plus(around(float32(valley-valleys/2)*0.7, g.between(nearest, 62)), g.scatter(5.5), 1)
		e, color := enemy{health: 30, size: g.between(1.05, 1.35), opacity: opacity}, [...]scene.Color{0xffffff, 0x80f0ff, 0xc0ff70}[valley%3]
		if g.random.IntN(90) == 0 { // a brute
			e.health, e.size, color = 400, 3, 0xe8a8ff
		}
		_ = g.enemies.SetColor(Must(g.enemies.Spawn(scene.Pose{Position: g.ground(at).Point}.Scaled(e.size), e)), color)
	}
}

// Step moves the game on by 1/60 s.
func (g *Game) Step() {
	g.world.Step()
	g.Pools.Update(spawner.Step) // clips, lifetimes and curves
	g.reinforce(54, 0)
	if g.tank.Alive() {
		g.steps++
		g.drive()
	} else if !g.Manual {
		g.restart()
	}
	for h, e := range g.enemies.All() {
		g.chase(h, e)
	}
	for h, velocity := range g.bullets.All() {
		at := g.bullets.Move(h, scaled(*velocity, dt))
		if target, _, hit := g.enemies.Nearest(at, 1, pool.Handle{}); hit {
			g.hurt(target, g.between(25, 50), scaled(*velocity, 0.12))
			_ = g.bullets.Release(h)
		}
	}
	for h := range g.shells.All() {
		at, landed := g.fall(g.shells, h)
		if emit(g.sparks, at, 0.45, g.scatter(0.7)); landed {
			g.explode(at)
			_ = g.shells.Release(h)
		}
	}
	for h := range g.dead.All() {
		g.fall(g.dead, h)
	}
	for _, p := range [...]*movers{g.sparks, g.fire, g.numbers} {
		for h, velocity := range p.All() {
			p.Move(h, scaled(*velocity.MultiplyScalar(0.95), dt))
		}
	}
	for _, flash := range g.flashes.All() {
		flash.Node.SetIntensity(0.86 * flash.Node.Intensity())
	}
}

// drive moves the tank, and fires its gun at the selected or the nearest enemy, and its mortar at the aim.
func (g *Game) drive() {
	old, _ := g.tanks.Transform(g.tank)
	at, target, aim := old.Position, g.selected, g.aim
	if !target.Alive() { // favour what lies ahead, or the tank would spin from side to side
		target, _, _ = g.enemies.Nearest(*(&vec{Z: 2}).ApplyQuaternion(&old.Rotation).Add(&at), 99, pool.Handle{})
	}
	steer := vec{X: g.held[window.KeyD] - g.held[window.KeyA], Z: g.held[window.KeyS] - g.held[window.KeyW]}
	if !g.Manual { // drive in a circle, and shell each side in turn
		victim, _, _ := g.enemies.Nearest(around(float32(g.steps/22)*2.4, 7), 99, pool.Handle{})
		steer, aim = scaled(from(at, around(float32(g.steps)*dt, 3)), 0.1), g.enemies.PositionOf(victim)
	}
	at.Add(g.tanks.Get(g.tank).Lerp(steer.MultiplyScalar(8*dt), 0.1))
	ground := g.ground(*at.Clamp(&vec{X: -12, Z: -14}, &vec{X: 12, Z: 7}))
	pose := scene.Facing(ground.Point, from(at, g.enemies.PositionOf(target)), ground.Normal)
	pose.Rotation = *old.Rotation.Slerp(&pose.Rotation, 0.15)
	_ = g.tanks.SetTransform(g.tank, pose.Scaled(1))

	if at = plus(ground.Point, ground.Normal, 1.2); g.steps%2 == 0 {
		ahead := from(at, plus(g.enemies.PositionOf(target), g.scatter(0.6), 1))
		Must(g.bullets.Spawn(scene.Facing(plus(at, *ahead.Normalize(), 1.5), ahead, vec{}).Scaled(1), scaled(ahead, 40)))
	}
	if g.steps%22 == 0 { // thrown to land in a second
		emit(g.shells, at, 1.2, plus(from(at, aim), vec{Y: gravity}, 0.5))
	}
	if g.health = min(g.health+3*dt, 100); g.health <= 0 {
		g.explode(at)
		_ = g.tanks.Release(g.tank)
	}
}

// chase takes an enemy towards the tank. Against a player, the horde grows ever faster.
func (g *Game) chase(h pool.Handle, e *enemy) {
	at := g.enemies.PositionOf(h)
	want, clip, speed := from(at, g.tanks.PositionOf(g.tank)), "Walk", float32(1)
	if distance := want.Length(); distance < 2+e.size/2 {
		clip, speed, g.health = "Attack", 0, g.health-1.5*e.size*dt
	} else if distance < 17 || g.Manual {
		clip, speed = "Run", 2.6
	}
	if g.Manual {
		speed *= 0.5 + float32(g.steps)*dt/80
	}
	if playing, _ := g.enemies.Playing(h); playing != clip { // a random start keeps the crowd out of step
		_ = g.enemies.Play(h, clip, scene.Playback{Speed: 2 / e.size, Fade: time.Second / 5, Start: time.Duration(g.random.Int64N(1e9))})
	}
	e.heading.Lerp(new(plus(e.velocity, *want.Normalize(), 2)), 0.1)
	want = scaled(want, speed)
	if other, gap, near := g.enemies.Nearest(at, e.size, h); near { // keep apart; a brute hardly gives way
		want = plus(want, from(g.enemies.PositionOf(other), at), 11*(e.size-gap)/(gap*e.size*e.size+0.01))
	}
	ground := g.ground(plus(at, *e.velocity.Lerp(&want, 4*dt), dt))
	e.opacity, e.glow = min(e.opacity+dt, 1), 0.85*e.glow
	_ = g.enemies.SetTransform(h, scene.Facing(ground.Point, e.heading, ground.Normal).Scaled(e.size))
	_ = g.enemies.SetColor(h, g.enemies.Color(h).Glowing(uint8(e.glow)))
	_ = g.enemies.SetOpacity(h, e.opacity)
}

func (g *Game) hurt(h pool.Handle, damage float32, push vec) {
	e := g.enemies.Get(h)
	body, _ := g.enemies.Transform(h)
	_ = g.numbers.SetFrame(emit(g.numbers, plus(body.Position, vec{Y: e.size}, 1), 0.6+damage/200, plus(vec{Y: 5}, g.scatter(4), 1)), int(damage))
	if e.health, e.glow = e.health-damage, 120; e.health <= 0 { // in a pool of their own, the dead are no targets
		corpse := Must(g.dead.Spawn(body, scaled(push, 1/e.size)))
		_ = g.dead.SetColor(corpse, g.enemies.Color(h).Glowing(0))
		_ = g.dead.Play(corpse, "Die", scene.Playback{Once: true, Speed: 1.5})
		_ = g.enemies.Release(h)
		g.kills++
	}
}

func (g *Game) explode(at vec) {
	g.found = g.enemies.AppendInSphere(g.found[:0], at, 3.3)
	for _, h := range g.found {
		away := from(at, g.enemies.PositionOf(h))
		g.hurt(h, 99-20*away.Length(), plus(vec{Y: 11}, away, 2.5))
	}
	for range 3 {
		emit(g.fire, plus(at, g.scatter(1), 1), g.between(4, 5.5), plus(g.scatter(3), vec{Y: 8}, 1))
		rock := emit(g.debris, plus(at, vec{Y: 1}, g.between(0.5, 2)), 1, vec{})
		_ = g.world.SetVelocity(rock, plus(g.scatter(6), vec{Y: 10}, 1), g.scatter(12))
		for range 9 {
			emit(g.sparks, at, g.between(0.25, 0.55), plus(g.scatter(16), vec{Y: 9}, 1))
		}
	}
	emit(g.rings, plus(at, vec{Y: 1}, 0.7), 1, vec{})
	_, flash, _ := g.flashes.Spawn(scene.At(at.X, at.Y+3.3, at.Z))
	flash.SetIntensity(40)
}

// fall moves a thrown object, which stops where it meets the ground.
func (g *Game) fall(p *movers, h pool.Handle) (at vec, landed bool) {
	velocity := p.Get(h).Add(&vec{Y: -gravity * dt})
	at = p.Move(h, scaled(*velocity, dt))
	if depth := g.ground(at).Point.Y - at.Y; depth > 0 {
		velocity.MultiplyScalar(0.85)
		return p.Move(h, vec{Y: depth}), true
	}
	return at, false
}

// ground returns the point of the ground that is above or below another. A ray from below meets no debris.
func (g *Game) ground(at vec) rigid.Hit {
	hit, _ := g.world.Raycast(rigid.Ray{Origin: vec{X: at.X, Y: -20, Z: at.Z}, Direction: vec{Y: 1}})
	return rigid.Hit{Handle: hit.Handle, Point: hit.Point, Normal: scaled(hit.Normal, -1)}
}

// Key takes a key that goes down or up. The first puts the player in control.
func (g *Game) Key(key window.Key, down bool) {
	if down && !g.Manual {
		g.Manual, g.steps, g.kills = true, 0, 0
	}
	if down && key == window.KeyR {
		g.restart()
	}
	g.held[max(key, 0)] = map[bool]float32{true: 1, false: 0}[down] // an unknown key is -1
}

// Aim points the mortar along a ray.
func (g *Game) Aim(ray scene.Ray) {
	hit, _ := g.world.Raycast(rigid.Ray(ray))
	g.aim = hit.Point
}

// Select has the gun fire at the enemy on a ray.
func (g *Game) Select(ray scene.Ray) {
	hit, _ := g.enemies.Raycast(ray)
	g.selected = hit.Handle
}

// Show adds the score and the selection to the overlay.
func (g *Game) Show(hud *overlay.Overlay) {
	switch {
	case !g.tank.Alive():
		hud.Print(overlay.Warning, "overrun after ", g.steps/spawner.StepsPerSecond, " s, with ", g.kills, " kills. R restarts")
	case g.Manual:
		hud.Progress(g.health/100, g.steps/spawner.StepsPerSecond, " s   ", g.kills, " kills   health")
	case hud.Panel:
		hud.Print("WASD drives, the pointer aims the mortar, a click picks the gun's target")
	}
	hud.Mark(g.Camera, g.enemies, g.selected)
}

// Load returns a built-in model, where its file puts it.
func Load(name string) *scene.Model {
	opts := scene.LoadOptions{KeepOrigin: true, NoLevels: name != "models/creature.glb"}
	return Must(scene.NewCacheFS(assets.FS).LoadWith(context.Background(), name, opts))
}

func sprite(name string, opts scene.SpriteOptions) *scene.Model {
	return Must(scene.NewSprite(Must(png.Decode(Must(assets.FS.Open(name)))), opts))
}

// Must is for calls that fail only if the program or its art is broken.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func emit(p *movers, at vec, size float32, velocity vec) pool.Handle {
	return Must(p.Spawn(scene.Pose{Position: at}.Scaled(size), velocity))
}

func (g *Game) between(low, high float32) float32 { return low + (high-low)*g.random.Float32() }
func (g *Game) scatter(r float32) vec {
	return vec{X: g.between(-r, r), Y: g.between(-r, r) / 2, Z: g.between(-r, r)}
}

func around(angle, r float32) vec  { return vec{X: r * math32.Sin(angle), Z: -r * math32.Cos(angle)} }
func scaled(a vec, k float32) vec  { return *a.MultiplyScalar(k) }
func plus(a, b vec, k float32) vec { return *a.Add(b.MultiplyScalar(k)) }
func from(a, b vec) vec            { return *b.Sub(&a) }
