// Package scenefile reads scene files, checks them, and applies the command line to them.
package scenefile

import (
	"fmt"
	"math"
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner"
)

// The limits of a scene.
const (
	MaxObjects  = 4_000_000 // in all pools together, however they grow
	maxBodies   = 1_000_000 // of those, the ones that collide
	MaxRate     = 5_000_000 // spawns a second, of all spawners together
	maxSections = 4096      // pools, and spawners
	maxBytes    = 4 << 20
	maxLength   = 1e6 // m, m/s and rad/s
	minSize     = 1e-3
	maxSize     = 1e4
	MaxDetail   = 10_000  // pixels
	maxLevels   = 15      // of a pool's own
	maxNames    = 4096    // of nodes, in one list
	maxPixels   = 100_000 // at which a level takes over
)

// Scene is a checked scene file.
type Scene struct {
	Name     string // as the user gave it
	File     string // that it was read from; empty if it is built in
	Game     string // whose rules drive the pools; empty for none
	Studio   bool   // anti-aliasing, shadows and flashes
	Ground   bool
	Detail   float32 // how wrong a level of detail may look, in pixels; 0 draws the full mesh
	Camera   Camera
	Level    Model  // that objects collide with in place of the ground; none if it has no name
	FindSite bool   // the scene was not written for its level, and has to be given a place in it
	Pools    []Pool // the first is the main one
	Spawners []Spawner
}

// Camera is where the view starts.
type Camera struct {
	Position, Target, PullBack math32.Vector3
	FOV                        float32
	Placed                     bool // the file gives its position or target
}

// Pool describes one pool.
type Pool struct {
	Name                  string
	Model                 Model
	WrittenSize           float32         // the model size that the scene was written for, if -keep-origin has replaced it
	Levels                []LevelOfDetail // the user's own, in place of those that would be built
	Clip                  string          // that its objects loop: a name, a number, NoClip, or empty to have one chosen
	Walks                 bool            // straight on along the ground, each on a heading of its own
	WalkSpeed             float32
	Still                 bool // its objects stay where they are put
	Options               pool.Options
	Colors                []uint32 // 0xRRGGBB, taken in turn
	Entities              bool     // in every mode, as for particles
	Collide               bool
	Friction, Restitution float32
}

// Spawner describes one spawner.
type Spawner struct {
	Pool     int // an index into Scene.Pools
	Options  spawner.Options
	gridSide float64 // cells along a side, before rounding up
}

// Policies are the words for what an empty pool does, in the order of their values.
func Policies() []string { return []string{"grow", "recycle", "refuse"} }

// Reach returns how far the first spawner extends sideways.
func (s *Scene) Reach() float32 {
	if len(s.Spawners) == 0 {
		return 0
	}
	extent := s.Spawners[0].Options.Extent
	return max(extent.X, extent.Z)
}

// Eye returns the camera's position, pulled back so that it frames the scene at any size.
func (s *Scene) Eye() math32.Vector3 {
	eye := s.Camera.PullBack
	return *eye.MultiplyScalar(s.Reach()).Add(&s.Camera.Position)
}

// Rate returns the spawns a second into a pool.
func (s *Scene) Rate(pool int) (rate float64) {
	for _, sp := range s.Spawners {
		if sp.Pool == pool {
			rate += sp.Options.Rate
		}
	}
	return rate
}

// PoolOptions returns a pool's options. Pools that grow with no maximum of their own get an equal
// share of what the others leave of the limits.
func (s *Scene) PoolOptions(k int) pool.Options {
	p := s.Pools[k]
	if p.unbounded() {
		reserved, unbounded := s.objects(false)
		spare := (MaxObjects - reserved) / unbounded
		if reserved, unbounded = s.objects(true); p.Collide {
			spare = min(spare, (maxBodies-reserved)/unbounded)
		}
		p.Options.Max = p.Options.Size + spare
	}
	return p.Options
}

func (p *Pool) unbounded() bool { return p.Options.WhenEmpty == pool.Grow && p.Options.Max == 0 }

// objects counts the objects that the pools may hold, and the pools with no maximum.
func (s *Scene) objects(collidingOnly bool) (reserved, unbounded int) {
	for k := range s.Pools {
		if p := &s.Pools[k]; p.Collide || !collidingOnly {
			reserved += max(p.Options.Size, p.Options.Max)
			if p.unbounded() {
				unbounded++
			}
		}
	}
	return reserved, unbounded
}

// SettleSteps returns the number of steps after which the pools are in a steady state, or a
// minute's worth if that takes longer.
func (s *Scene) SettleSteps() int {
	seconds := 0.0
	if s.Game != "" {
		seconds = 10
	}
	for k, p := range s.Pools {
		rate := s.Rate(k)
		if rate == 0 {
			continue
		}
		full := float64(max(p.Options.Size, p.Options.Max)) / rate
		if life := p.Options.Lifetime.Seconds(); life > 0 && (life < full || p.Options.WhenEmpty != pool.RecycleOldest) {
			full = life
		}
		settled := full
		if p.Collide {
			settled = 1.5 * full // a heap goes on settling after it is full
		}
		if s.Studio {
			// The flashes of reuse are tasks, which begin only when every object has had a turn.
			settled = max(settled, full+1.5, float64(p.Options.Size)/rate+1.5)
		}
		seconds = max(seconds, settled+p.Options.IdleTrim.Seconds()*1.25)
	}
	return int(math.Ceil(min(seconds, time.Minute.Seconds())*spawner.StepsPerSecond - 1e-6))
}

// finish derives what depends on the sizes, and checks the limits that span the whole scene.
func (s *Scene) finish() error {
	if reserved, _ := s.objects(false); reserved > MaxObjects {
		return fmt.Errorf("the pools hold %d objects in all; the limit is %d", reserved, MaxObjects)
	}
	if reserved, _ := s.objects(true); reserved > maxBodies {
		return fmt.Errorf("%d objects collide; the limit is %d, except for pools with collide = false", reserved, maxBodies)
	}
	rate := 0.0
	for k := range s.Spawners {
		sp := &s.Spawners[k]
		rate += sp.Options.Rate
		if sp.Options.Shape == spawner.Grid {
			cells := max(1, math.Ceil(sp.gridSide-1e-9))
			if cells > 1<<15 {
				return fmt.Errorf("spawner %d: the grid has %.0f cells a side, and the limit is %d; raise spacing", k+1, cells, 1<<15)
			}
			sp.Options.Cells = int(cells)
		}
		if far := sp.farthest(); far > maxLength && s.Pools[sp.Pool].Collide {
			return fmt.Errorf("spawner %d: place and extent reach %.0f m from the origin, and the limit for objects that collide is %.0f; move it nearer, or set collide = false", k+1, far, maxLength)
		}
	}
	if rate > MaxRate {
		return fmt.Errorf("the spawners make %.0f objects a second in all; the limit is %d", rate, MaxRate)
	}
	return nil
}

// Emitter returns the spawner's options. The cells of a grid keep their spacing exactly.
func (sp *Spawner) Emitter(seed uint64) spawner.Options {
	opts := sp.Options
	opts.Seed = seed
	if opts.Shape == spawner.Grid && sp.gridSide > 0 {
		half := float32(float64(max(opts.Extent.X, opts.Extent.Z)) * float64(opts.Cells-1) / sp.gridSide)
		opts.Extent = math32.Vector3{X: half, Z: half}
	}
	return opts
}

// farthest returns how far from the origin the spawner can place an object, at most.
func (sp *Spawner) farthest() float32 {
	opts := sp.Emitter(0)
	at, e := opts.Place, opts.Extent
	corner := math32.Vector3{X: math32.Abs(at.X) + e.X, Y: math32.Abs(at.Y) + e.Y, Z: math32.Abs(at.Z) + e.Z}
	if opts.Shape == spawner.Sphere {
		return min(corner.Length(), at.Length()+max(e.X, e.Y, e.Z))
	}
	return corner.Length()
}

// PeakLive returns the most objects that a pool has alive within so many steps, not counting a game's.
func (s *Scene) PeakLive(k, steps int) int {
	opts := s.PoolOptions(k)
	seconds, room := float64(steps)/spawner.StepsPerSecond, opts.Size
	if opts.Lifetime > 0 {
		seconds = min(seconds, opts.Lifetime.Seconds())
	}
	if opts.WhenEmpty == pool.Grow {
		room = opts.Max
	}
	return int(min(s.Rate(k)*seconds, float64(room)))
}
