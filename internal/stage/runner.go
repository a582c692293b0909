package stage

import (
	"math/rand/v2"
	"strconv"

	"github.com/g3n/engine/math32"

	spec "github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/scenefile"
	"github.com/respawn/respawn/spawner"
)

// The player stays at z = 0 and the track comes towards it, a quarter of a metre a step. Such sums
// are exact in floating point and never grow, so the track is as tight after hours as at the start.
const (
	stride      = 0.25
	chunkLength = 16
	chunkSteps  = chunkLength / stride
	chunksAhead = 8
	laneWidth   = 2.3
	roadHeight  = 0.2 // above the lowest point of the chunk's model
	barrierZ    = -7  // within a chunk
	reach       = 0.9 // at which the player touches something
	crashPause  = 45  // steps
)

type runner struct {
	coins, barriers, chunks, player, sparks *scenefile.Pool
	glitter, wreck                          *spawner.Emitter
	seed                                    uint64

	ship      pool.Handle
	x         float32
	lane      int
	manual    bool
	crashed   bool
	pause     int
	steps     int64 // since the last start
	runs      uint64
	collected int
}

func newRunner(s *scenefile.Scene, seed uint64) rules {
	r := &runner{
		coins: s.Pool("coins"), barriers: s.Pool("barriers"), chunks: s.Pool("chunks"), player: s.Pool("player"), sparks: s.Pool(spec.Sparks),
		glitter: newBurst(spec.Stream(seed, -2), 0.2, 2.5, 6), wreck: newBurst(spec.Stream(seed, -3), 0.6, 7, 10), seed: spec.Stream(seed, -4),
	}
	_ = r.sparks.SetOverLife(burningOut())
	r.chunks.OnStep(r.moveChunk)
	r.coins.OnStep(r.moveCoin)
	r.barriers.OnStep(r.moveBarrier)
	return r
}

func (r *runner) moveChunk(h pool.Handle) {
	if t, _ := r.chunks.Transform(h); t.Position.Z >= chunkLength {
		_ = r.chunks.Release(h) // and with it the barriers and coins that it still owns
	} else {
		approach(r.chunks, h, t)
	}
}

func (r *runner) moveCoin(h pool.Handle) {
	if t, _ := r.coins.Transform(h); r.touches(t.Position) {
		r.collected++
		burst(r.sparks, r.glitter, t.Position, 12)
		_ = r.coins.Release(h)
	} else {
		t.Rotation = turnedAbout(math32.Vector3{Y: 1}, t.Position.Z*0.3+float32(r.steps%628)*0.02)
		approach(r.coins, h, t)
	}
}

func (r *runner) moveBarrier(h pool.Handle) {
	t, _ := r.barriers.Transform(h)
	r.crashed = r.crashed || r.touches(t.Position)
	approach(r.barriers, h, t)
}

// approach puts an object a stride nearer than t. It also darkens what is far, so that new chunks
// come out of the night and do not pop up.
func approach(p *scenefile.Pool, h pool.Handle, t scene.Transform) {
	t.Position.Z += stride
	light := uint8(255 * min(max(1.5*(1+t.Position.Z/(chunksAhead*chunkLength)), 0.15), 1))
	_ = p.SetTransform(h, t)
	_ = p.SetColor(h, 0x010101*scene.Color(light))
}

func (r *runner) touches(at math32.Vector3) bool {
	return math32.Abs(at.Z) < reach && math32.Abs(at.X-r.x) < 1.4*reach
}

// layout returns a chunk's lane with coins and no barrier, and random bits for the rest of it.
func (r *runner) layout(chunk int64) (safe int, bits uint64) {
	var random rand.PCG
	random.Seed(r.seed+r.runs, uint64(chunk))
	return int(random.Uint64()%3) - 1, random.Uint64()
}

func (r *runner) spawnChunk(chunk int64, z float32) {
	place := func(p *scenefile.Pool, x, y, z float32) pool.Handle {
		h := p.Spawn(math32.Vector3{X: x, Y: y, Z: z - stride}, spawner.Motion{})
		if t, live := p.Transform(h); live {
			approach(p, h, t)
		}
		return h
	}
	owner := place(r.chunks, 0, standing(r.chunks)-roadHeight, z)
	if !owner.Alive() || chunk < 2 { // a clear start
		return
	}
	safe, bits := r.layout(chunk)
	for lane := -1; lane <= 1; lane++ {
		x, random := float32(lane)*laneWidth, bits>>(8*(lane+1))%8
		if lane != safe && random < 5 {
			_ = pool.Own(owner, place(r.barriers, x, standing(r.barriers), z+barrierZ))
		}
		if lane == safe || random == 0 || random == 7 {
			for k := range 4 {
				_ = pool.Own(owner, place(r.coins, x, 0.8, z+2-2*float32(k)))
			}
		}
	}
}

func (r *runner) releaseAll() {
	r.chunks.ReleaseAll()
	r.player.ReleaseAll()
}

func (r *runner) step() {
	switch {
	case r.crashed:
		r.releaseAll()
		r.sparks.ReleaseAll()
		burst(r.sparks, r.wreck, math32.Vector3{X: r.x, Y: 0.6}, 200)
		r.crashed, r.pause = false, crashPause
	case r.pause > 0:
		r.pause--
	case !r.ship.Alive():
		r.restart()
	default:
		r.run()
	}
}

func (r *runner) restart() {
	r.releaseAll()
	r.runs++
	r.steps, r.x, r.lane, r.collected = 0, 0, 0, 0
	for chunk := range int64(chunksAhead + 1) {
		r.spawnChunk(chunk, float32(-chunk*chunkLength))
	}
	r.ship = r.player.Spawn(math32.Vector3{Y: 0.7}, spawner.Motion{})
}

func (r *runner) run() {
	if r.steps++; r.steps%chunkSteps == 0 {
		r.spawnChunk(r.steps/chunkSteps+chunksAhead, -chunksAhead*chunkLength)
	}
	if !r.manual { // head for the next chunk's free lane once the barriers of this one are behind
		r.lane, _ = r.layout((r.steps + chunkSteps/2) / chunkSteps)
	}
	shift := (float32(r.lane)*laneWidth - r.x) * 0.16
	r.x += shift
	ship, _ := r.player.Transform(r.ship)
	ship.Position.X, ship.Rotation = r.x, turnedAbout(math32.Vector3{Z: 1}, -1.6*shift)
	_ = r.player.SetTransform(r.ship, ship)
}

func (r *runner) steer(by int) { r.manual, r.lane = true, min(max(r.lane+by, -1), 1) }

func (r *runner) appendScore(text []byte) []byte {
	text = append(strconv.AppendInt(text, r.steps/(1/stride), 10), " m   "...)
	text = append(strconv.AppendInt(text, int64(r.collected), 10), " coins"...)
	switch {
	case r.pause > 0:
		return append(text, "   crashed: everything was released"...)
	case !r.manual:
		return append(text, "   arrow keys take over"...)
	}
	return text
}
