package game

import (
	"slices"
	"testing"

	"github.com/g3n/engine/window"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const second = spawner.StepsPerSecond

func start(t *testing.T, opts scene.SetOptions, seed uint64, enemies int) *Game {
	g := New(opts, seed, Load("models/creature.glb"), enemies)
	t.Cleanup(g.Close)
	return g
}

func (g *Game) play(steps int) {
	for range steps {
		g.Step()
	}
}

func appendPoses[D any](all []scene.Transform, p *scene.Pool[D]) []scene.Transform {
	for h := range p.All() {
		t, _ := p.Transform(h)
		all = append(all, t)
	}
	return all
}

func (g *Game) poses() []scene.Transform {
	all := appendPoses(nil, g.enemies)
	for _, p := range []*movers{g.tanks, g.bullets, g.shells, g.dead, g.fire, g.sparks, g.rings, g.numbers, g.debris} {
		all = appendPoses(all, p)
	}
	return all
}

func TestASeedGivesOneGameInEveryKindOfPool(t *testing.T) {
	threads := workers.New(3)
	defer threads.Close()
	play := func(opts scene.SetOptions, seed uint64) []scene.Transform {
		g := start(t, opts, seed, 600)
		g.play(3 * second)
		g.restart()
		g.play(3 * second)
		return g.poses()
	}
	want := play(scene.SetOptions{}, 1)
	for _, opts := range []scene.SetOptions{{Unpooled: true}, {Entities: true, Workers: threads}} {
		if !slices.Equal(play(opts, 1), want) {
			t.Errorf("%+v plays another game", opts)
		}
	}
	if slices.Equal(play(scene.SetOptions{}, 2), want) {
		t.Error("the seed changes nothing")
	}
}

func TestItHoldsOffTheHordeByItselfWithoutAllocating(t *testing.T) {
	const enemies, steps = 2000, 8 * second
	g := start(t, scene.SetOptions{}, 1, enemies)
	if n := testing.AllocsPerRun(1, func() { g.play(steps) }); n != 0 { // after a first run that warms up
		t.Errorf("%v allocations in %d steps", n, steps)
	}
	if g.steps != 2*steps || g.kills < 500 || g.enemies.Stats().Peak != enemies {
		t.Errorf("it lasted %d steps and killed %d, of %d at once", g.steps, g.kills, g.enemies.Stats().Peak)
	}
	for name, p := range g.Pools.All() {
		if s := p.Stats(); s.Spawned == 0 || s.Refused+s.Recycled > 0 {
			t.Errorf("%s: %+v", name, s)
		}
	}
	crowded := 0
	for h := range g.enemies.All() {
		at := g.enemies.PositionOf(h)
		if _, _, near := g.enemies.Nearest(at, 0.5, h); near {
			crowded++
		}
		if ground := g.ground(at); ground.Handle == (pool.Handle{}) || ground.Point.DistanceTo(&at) > 0.01 {
			t.Fatalf("an enemy is at %v, and the ground at %v", at, ground.Point)
		}
	}
	if crowded > enemies/50 {
		t.Errorf("%d enemies are inside another", crowded)
	}
}

func TestDebrisIsNoGround(t *testing.T) {
	g := start(t, scene.SetOptions{}, 1, 1)
	want := g.ground(vec{X: 5})
	emit(g.debris, vec{X: 5, Y: 6}, 1, vec{})
	if g.Step(); g.ground(vec{X: 5}) != want || want.Normal.Y < 0.8 {
		t.Errorf("under a rock the ground is %v, and without it %v", g.ground(vec{X: 5}), want)
	}
}

func TestAPlayerDrivesIsOverrunAndRestarts(t *testing.T) {
	g := start(t, scene.SetOptions{Entities: true}, 1, 2000)
	g.Key(window.KeyUnknown, true)
	g.Key(window.KeyW, true)
	if g.play(2 * second); !g.Manual || g.tanks.PositionOf(g.tank).Z > -10 {
		t.Fatalf("W has taken the tank to %v", g.tanks.PositionOf(g.tank))
	}
	for g.tank.Alive() && g.steps < 40*second {
		g.Step()
	}
	if g.play(10); g.tank.Alive() {
		t.Fatal("a tank that stands in a valley lives on")
	}
	if g.Key(window.KeyR, true); !g.tank.Alive() || g.health != 100 || g.kills+g.dead.Len() > 0 || g.enemies.Len() != 2000 {
		t.Errorf("after R: health %v, %d kills, %d enemies", g.health, g.kills, g.enemies.Len())
	}
}

func TestLeftAloneItStartsAgainWhenItLoses(t *testing.T) {
	g := start(t, scene.SetOptions{}, 1, 10)
	g.health = -1
	if g.play(2); !g.tank.Alive() || g.health != 100 {
		t.Errorf("health is %v", g.health)
	}
}

func TestTheGunTurnsOnTheSelectedEnemy(t *testing.T) {
	g := start(t, scene.SetOptions{}, 1, 50)
	var chosen pool.Handle
	for h := range g.enemies.All() {
		if at := g.enemies.PositionOf(h); at.Length() > 25 {
			chosen = h
		}
	}
	g.Select(scene.Ray{Origin: plus(g.enemies.PositionOf(chosen), vec{Y: 9}, 1), Direction: vec{Y: -1}})
	g.play(second / 2)
	tank, _ := g.tanks.Transform(g.tank)
	towards := from(tank.Position, g.enemies.PositionOf(chosen))
	if ahead := (&vec{Z: 1}).ApplyQuaternion(&tank.Rotation); g.selected != chosen || ahead.Dot(towards.Normalize()) < 0.9 {
		t.Errorf("the tank faces %v, and the enemy is towards %v", ahead, towards)
	}
}
