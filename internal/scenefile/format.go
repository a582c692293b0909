package scenefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/spawner"
)

const format = 1

// The types below are the file as it is written. want completes the sentence "KEY must be".

type file struct {
	Format   *int           `toml:"format" want:"the number 1"`
	Game     string         `toml:"game" want:"a word in quotes"`
	Look     string         `toml:"look" want:"a word in quotes"`
	Ground   *bool          `toml:"ground" want:"true or false, in lower case and without quotes"`
	Detail   *float64       `toml:"detail" want:"a number of pixels, as in 0.5"`
	Camera   cameraTable    `toml:"camera" want:"one [camera] table"`
	Level    *levelTable    `toml:"level" want:"one [level] table, with a key model"`
	Pools    []poolTable    `toml:"pool" want:"written [[pool]], once for each"`
	Spawners []spawnerTable `toml:"spawner" want:"written [[spawner]], once for each"`
}

type cameraTable struct {
	Position []float64 `toml:"position" want:"three numbers, as in [0, 7, 17]"`
	Target   []float64 `toml:"target" want:"three numbers, as in [0, 3, 0]"`
	PullBack []float64 `toml:"pull_back" want:"three numbers, as in [0, 1, 2]"`
	FOV      *float64  `toml:"fov" want:"a number of degrees, as in 50"`
}

type levelTable struct {
	Model     string   `toml:"model" want:"a path in quotes"`
	ModelSize *float64 `toml:"model_size" want:"a number, as in 50"`
	ZUp       bool     `toml:"z_up" want:"true or false, in lower case and without quotes"`
	Only      []string `toml:"only" want:"a list of the names of nodes, as in [\"Floor\", \"Walls\"]"`
	Without   []string `toml:"without" want:"a list of the names of nodes, as in [\"Roof\", \"Sky\"]"`
}

type poolTable struct {
	Name        string               `toml:"name" want:"text in quotes"`
	Model       string               `toml:"model" want:"a shape or a path, in quotes"`
	ModelSize   *float64             `toml:"model_size" want:"a number, as in 0.5"`
	ZUp         bool                 `toml:"z_up" want:"true or false, in lower case and without quotes"`
	KeepOrigin  bool                 `toml:"keep_origin" want:"true or false, in lower case and without quotes"`
	Only        []string             `toml:"only" want:"a list of the names of nodes, as in [\"Sword\", \"Shield\"]"`
	Without     []string             `toml:"without" want:"a list of the names of nodes, as in [\"Sword\", \"Shield\"]"`
	Levels      []levelOfDetailTable `toml:"levels" want:"a list, as in [{ model = \"far.obj\", pixels = 40 }]"`
	Clip        string               `toml:"clip" want:"the name or the number of a clip, in quotes"`
	Walk        *float64             `toml:"walk" want:"a speed in metres a second, as in 0.5"`
	Still       bool                 `toml:"still" want:"true or false, in lower case and without quotes"`
	Size        *int                 `toml:"size" want:"a whole number, as in 1500"`
	Max         *int                 `toml:"max" want:"a whole number, as in 1500"`
	Min         int                  `toml:"min" want:"a whole number, as in 1500"`
	WhenEmpty   string               `toml:"when_empty" want:"a word in quotes"`
	Order       string               `toml:"order" want:"a word in quotes"`
	Lifetime    string               `toml:"lifetime" want:"a duration in quotes, as in \"2.5s\""`
	Trim        string               `toml:"trim" want:"a duration in quotes, as in \"10s\""`
	Colors      []string             `toml:"colors" want:"a list, as in [\"#ffb340\"]"`
	Entities    bool                 `toml:"entities" want:"true or false, in lower case and without quotes"`
	Collide     *bool                `toml:"collide" want:"true or false, in lower case and without quotes"`
	Friction    *float64             `toml:"friction" want:"a number, as in 0.5"`
	Restitution *float64             `toml:"restitution" want:"a number, as in 0.5"`
}

type levelOfDetailTable struct {
	Model   string   `toml:"model" want:"a shape or a path, in quotes"`
	Only    []string `toml:"only" want:"a list of the names of nodes, as in [\"Sword\", \"Shield\"]"`
	Without []string `toml:"without" want:"a list of the names of nodes, as in [\"Sword\", \"Shield\"]"`
	Pixels  *float64 `toml:"pixels" want:"a number of pixels, as in 40"`
}

type spawnerTable struct {
	Pool     string     `toml:"pool" want:"the name of a pool, in quotes"`
	Rate     *float64   `toml:"rate" want:"a number of spawns a second, as in 50 or 0.5"`
	Place    []float64  `toml:"place" want:"three numbers, as in [0, 1, 0]"`
	Shape    string     `toml:"shape" want:"a word in quotes"`
	Extent   []float64  `toml:"extent" want:"three numbers, as in [2, 0, 2]"`
	Spacing  *float64   `toml:"spacing" want:"a number, as in 0.5"`
	Velocity rangeTable `toml:"velocity" want:"a range, as in { min = [-3, 8, -3], max = [3, 14, 3] }"`
	Spin     rangeTable `toml:"spin" want:"a range, as in { min = [-3, -3, -3], max = [3, 3, 3] }"`
}

type rangeTable struct {
	Min []float64 `toml:"min" want:"three numbers, as in [-3, 8, -3]"`
	Max []float64 `toml:"max" want:"three numbers, as in [3, 14, 3]"`
}

// A checker turns written values into checked ones, and keeps the first complaint.
type checker struct {
	section string
	err     error
}

func (c *checker) fail(key string, err error) {
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("%s%s: %w", c.section, key, err)
	}
}

func within[N int | float64](c *checker, key string, v *N, fallback, lo, hi N) N {
	if v == nil {
		return fallback
	}
	if inside := *v >= lo && *v <= hi; !inside { // NaN is not
		plain := func(n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
		c.fail(key, fmt.Errorf("%v is impossible; give from %s to %s", *v, plain(lo), plain(hi)))
		return fallback
	}
	return *v
}

func (c *checker) vector(key string, v []float64, lo float64, fallback ...float64) math32.Vector3 {
	if v == nil {
		v = fallback
	} else if len(v) != 3 {
		c.fail(key, fmt.Errorf("it has %d numbers; give three, for x, y and z", len(v)))
	}
	var xyz [3]float32
	for i := range min(len(v), 3) {
		xyz[i] = float32(within(c, key, &v[i], 0, lo, maxLength))
	}
	return math32.Vector3{X: xyz[0], Y: xyz[1], Z: xyz[2]}
}

func (c *checker) span(key string, t rangeTable) spawner.Range {
	r := spawner.Range{Min: c.vector(key+".min", t.Min, -maxLength), Max: c.vector(key+".max", t.Max, -maxLength)}
	if r.Min.X > r.Max.X || r.Min.Y > r.Max.Y || r.Min.Z > r.Max.Z {
		c.fail(key, errors.New("min is above max; give both, with min the lower on each axis"))
	}
	return r
}

// word returns the index of v among words, or of fallback if v is empty.
func (c *checker) word(key, v, fallback string, words ...string) int {
	k, err := Choose(cmp.Or(v, fallback), words)
	c.fail(key, err)
	return k
}

func (c *checker) duration(key, v string) time.Duration {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(cmp.Or(v, "0"), " ", "")))
	if err != nil || d < 0 {
		c.fail(key, fmt.Errorf("%.60q is impossible; give a duration with its unit, as in \"2.5s\" or \"300ms\"", v))
	}
	return d
}

func (f *file) check(folder string) (*Scene, error) {
	switch {
	case f.Format == nil:
		return nil, fmt.Errorf("format is missing; begin the file with format = %d", format)
	case len(f.Pools) == 0:
		return nil, errors.New("there is no [[pool]]; -print-scene cubes prints a scene to start from")
	case max(len(f.Pools), len(f.Spawners)) > maxSections:
		return nil, fmt.Errorf("there are %d pools and %d spawners; the limit is %d of each", len(f.Pools), len(f.Spawners), maxSections)
	}
	var c checker
	words := append([]string{"none"}, slices.Sorted(maps.Keys(games()))...)
	s := &Scene{Studio: c.word("look", f.Look, "studio", "studio", "plain") == 0}
	if k := c.word("game", f.Game, "none", words...); k > 0 {
		s.Game = words[k]
	}
	s.Ground = *cmp.Or(f.Ground, new(s.Studio && f.Level == nil))
	if f.Level != nil {
		s.Level = f.Level.check(&c, folder)
	}
	s.Detail = float32(within(&c, "detail", f.Detail, scene.DefaultDetail, 0, MaxDetail))
	s.Camera = f.Camera.check(&c)

	var names []string
	for k, t := range f.Pools {
		c.section = fmt.Sprintf("pool %d (%.60q): ", k+1, t.Name)
		if t.Name == "" {
			c.fail("name", errors.New("it is missing; spawners refer to a pool by its name"))
		} else if other := slices.Index(names, t.Name); other >= 0 {
			c.fail("name", fmt.Errorf("pool %d has it too; rename one", other+1))
		}
		names = append(names, t.Name)
		s.Pools = append(s.Pools, t.check(&c, folder, s.Game == ""))
	}
	for k, t := range f.Spawners {
		c.section = fmt.Sprintf("spawner %d: ", k+1)
		s.Spawners = append(s.Spawners, t.check(&c, names))
	}
	if c.err != nil {
		return nil, c.err
	}
	return s, cmp.Or(s.finish(), s.leavePoolsToGame())
}

func (t cameraTable) check(c *checker) Camera {
	cam := Camera{
		Position: c.vector("camera.position", t.Position, -maxLength, 0, 7, 17),
		Target:   c.vector("camera.target", t.Target, -maxLength, 0, 3, 0),
		PullBack: c.vector("camera.pull_back", t.PullBack, -maxLength),
		FOV:      float32(within(c, "camera.fov", t.FOV, 50, 1, 170)),
	}
	if t.Position == nil && t.PullBack == nil {
		cam.PullBack = math32.Vector3{Y: 1.3, Z: 2.2}
	}
	cam.Placed = t.Position != nil || t.Target != nil
	if cam.Position == cam.Target {
		c.fail("camera.position", errors.New("it equals the target; move one of them"))
	}
	return cam
}

func (t levelTable) check(c *checker, folder string) Model {
	if t.Model == "" {
		c.fail("level.model", errors.New(`it is missing; give a path, as in model = "map.glb"`))
	}
	m := Model{Size: float32(within(c, "level.model_size", t.ModelSize, 0, minSize, maxSize)), ZUp: t.ZUp, KeepOrigin: true}
	c.model("level.model", &m, t.Model, folder)
	m.Only, m.Without = c.names("level.only", t.Only), c.names("level.without", t.Without)
	return m
}

func (t poolTable) check(c *checker, folder string, collide bool) Pool {
	if t.Size == nil {
		c.fail("size", errors.New("it is missing; give the number of objects, as in size = 150"))
	}
	size := within(c, "size", t.Size, 1, 1, MaxObjects)
	p := Pool{
		Name:  t.Name,
		Model: Model{Size: float32(within(c, "model_size", t.ModelSize, 1, minSize, maxSize)), ZUp: t.ZUp, KeepOrigin: t.KeepOrigin},
		Options: pool.Options{
			Size:      size,
			Max:       within(c, "max", t.Max, 0, size, MaxObjects),
			Min:       within(c, "min", &t.Min, 0, 0, size),
			WhenEmpty: pool.Policy(c.word("when_empty", t.WhenEmpty, "recycle", Policies()...)),
			Order:     pool.Order(c.word("order", t.Order, "fifo", "fifo", "lifo")),
			Lifetime:  c.duration("lifetime", t.Lifetime),
			IdleTrim:  c.duration("trim", t.Trim),
		},
		Clip:        clipName(t.Clip),
		Walks:       t.Walk != nil,
		WalkSpeed:   float32(within(c, "walk", t.Walk, 0, 0, maxLength)),
		Still:       t.Still,
		Entities:    t.Entities,
		Collide:     *cmp.Or(t.Collide, &collide),
		Friction:    float32(within(c, "friction", t.Friction, 0.6, 0, 100)),
		Restitution: float32(within(c, "restitution", t.Restitution, 0.3, 0, 1)),
	}
	if p.Collide = p.Collide && !p.Walks; p.Walks && t.Collide != nil && *t.Collide {
		c.fail("walk", errors.New("objects that walk do not collide; leave out collide = true, or walk"))
	}
	if p.Collide = p.Collide && !p.Still; p.Still && (p.Walks || t.Collide != nil && *t.Collide) {
		c.fail("still", errors.New("objects that stay still neither walk nor collide; leave out one of the keys"))
	}
	for _, color := range t.Colors {
		digits := strings.TrimPrefix(strings.TrimSpace(color), "#")
		rgb, err := strconv.ParseUint(digits, 16, 24)
		if err != nil || len(digits) != 6 {
			c.fail("colors", fmt.Errorf("%.60q is not a colour; give six hex digits, as in \"#ffb340\"", color))
		}
		p.Colors = append(p.Colors, uint32(rgb))
	}
	c.model("model", &p.Model, cmp.Or(t.Model, "cube"), folder)
	p.Model.Only, p.Model.Without = c.names("only", t.Only), c.names("without", t.Without)
	if t.KeepOrigin && t.ModelSize == nil {
		p.Model.Size = 0
	}
	p.Levels = c.levels(t.Levels, t.Model, folder)
	return p
}

// levels lets a level that chooses nodes take them from the pool's own model.
func (c *checker) levels(tables []levelOfDetailTable, poolModel, folder string) []LevelOfDetail {
	if len(tables) > maxLevels {
		c.fail("levels", fmt.Errorf("there are %d; the limit is %d", len(tables), maxLevels))
		return nil
	}
	var levels []LevelOfDetail
	for k, t := range tables {
		key := fmt.Sprintf("level %d", k+1)
		if len(t.Only)+len(t.Without) > 0 {
			t.Model = cmp.Or(t.Model, poolModel)
		}
		if t.Model == "" || t.Pixels == nil {
			c.fail(key, errors.New(`give both model and pixels, as in { model = "far.obj", pixels = 40 }`))
		}
		level := LevelOfDetail{Pixels: float32(within(c, key+": pixels", t.Pixels, 1, minSize, maxPixels))}
		if other := slices.IndexFunc(levels, func(l LevelOfDetail) bool { return l.Pixels == level.Pixels }); other >= 0 {
			c.fail(key, fmt.Errorf("level %d has the same pixels, so one would never be drawn; give the coarser one fewer", other+1))
		}
		c.model(key+": model", &level.Model, t.Model, folder)
		level.Model.Only, level.Model.Without = c.names(key+": only", t.Only), c.names(key+": without", t.Without)
		levels = append(levels, level)
	}
	return levels
}

// model names m. A path is relative to folder.
func (c *checker) model(key string, m *Model, name, folder string) {
	if strings.ContainsFunc(name, unicode.IsControl) { // as in "models\tree.obj"
		c.fail(key, errors.New(backslashCure))
	}
	c.fail(key, m.setName(name, func(path string) string {
		// A scene file may have been written on another system.
		if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}))
}

func (t spawnerTable) check(c *checker, pools []string) Spawner {
	if t.Rate == nil {
		c.fail("rate", errors.New("it is missing; give the spawns a second, as in rate = 50"))
	}
	sp := Spawner{Pool: slices.Index(pools, t.Pool), Options: spawner.Options{
		Rate:     within(c, "rate", t.Rate, 0, 0, MaxRate),
		Place:    c.vector("place", t.Place, -maxLength, 0, 1, 0),
		Extent:   c.vector("extent", t.Extent, 0),
		Shape:    spawner.Shape(c.word("shape", t.Shape, "box", "box", "sphere", "grid")),
		Velocity: c.span("velocity", t.Velocity),
		Spin:     c.span("spin", t.Spin),
	}}
	if sp.Pool < 0 && c.err == nil {
		c.fail("pool", fmt.Errorf("no pool is named %.60q; did you mean %.60q?", t.Pool, Nearest(t.Pool, pools)))
	}
	if sp.Options.Shape == spawner.Grid && len(t.Extent) == 3 {
		sp.gridSide = 2 * max(t.Extent[0], t.Extent[2]) / within(c, "spacing", t.Spacing, 2, minSize, maxLength)
	} else if t.Spacing != nil {
		c.fail("spacing", errors.New(`it has no effect without shape = "grid" and an extent`))
	}
	return sp
}
