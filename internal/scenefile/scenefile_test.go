package scenefile_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/g3n/engine/math32"
	"golang.org/x/text/encoding/unicode"

	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/spawner"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// load reads text as the file s.toml in the current folder.
func load(t *testing.T, text string) (*scenefile.Scene, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.toml", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return scenefile.Load("s.toml")
}

func TestEveryKeyOfFormat1IsRead(t *testing.T) {
	s := must(scenefile.Load("testdata/format1.toml"))
	pools := []scenefile.Pool{{
		Name: "rochers à lancer", Model: scenefile.Model{Name: filepath.Join("testdata", "meshes", "big rock.obj"), Size: 2, ZUp: true},
		Options: pool.Options{Size: 100, Max: 400, Min: 10, Order: pool.LIFO, Lifetime: 2500 * time.Millisecond, IdleTrim: 10 * time.Second},
		Colors:  []uint32{0xff8000, 0x00ff00}, Entities: true, Friction: 0.25, Restitution: 0.5,
	}, {
		Name: "coins", Model: scenefile.Model{Name: "builtin:coin", Size: 1},
		Options: pool.Options{Size: 5, WhenEmpty: pool.RecycleOldest}, Collide: true, Friction: 0.6, Restitution: 0.3,
	}}
	emitter := spawner.Options{
		Rate: 1.5, Place: math32.Vector3{Y: 9}, Shape: spawner.Grid, Cells: 4, Extent: math32.Vector3{X: 3, Z: 3}, Spin: spawner.Spread(5), Seed: 9,
		Velocity: spawner.Range{Min: math32.Vector3{X: -1, Y: 2, Z: -3}, Max: math32.Vector3{X: 1, Y: 4, Z: 3}},
	}
	if !reflect.DeepEqual(s.Pools, pools) || s.Spawners[0].Pool != 1 || s.Spawners[0].Emitter(9) != emitter {
		t.Errorf("%+v", s)
	}
	if s.Game != "" || s.Studio || !s.Ground || s.Eye() != (math32.Vector3{X: 1, Y: 6, Z: 11.5}) || s.Camera.FOV != 45 || s.Camera.Target.Y != 1 {
		t.Errorf("%+v", s)
	}
}

func TestDetailAndLevelsAreReadInEitherSpelling(t *testing.T) {
	const start = "format = 1\nDetail = 0.5\n[[pool]]\nname = 'a'\nsize = 5\n"
	want := []scenefile.LevelOfDetail{{Model: scenefile.Model{Name: filepath.Join("lod", "far.obj")}, Pixels: 40}, {Model: scenefile.Model{Name: "cube"}, Pixels: 2.5}}
	for _, levels := range []string{
		`levels = [{ model = 'lod\far.obj', pixels = 40 }, { Model = "Cube", PIXELS = 2.5 }]`,
		"[[pool.levels]]\nmodel = 'lod/far.obj'\npixels = 40\n[[Pool.Levels]]\nmodel = 'cube'\npixels = 2.5",
	} {
		if s := must(load(t, start+levels)); s.Detail != 0.5 || !reflect.DeepEqual(s.Pools[0].Levels, want) {
			t.Errorf("%s: %+v", levels, s)
		}
	}
}

func TestChoicesOfAModelAreReadAndGoWithIt(t *testing.T) {
	s := must(load(t, `format = 1
[[pool]]
name = "a"
size = 5
model = "kit.glb"
Keep_Origin = true
only = ["Épée", "a, b"]
without = ["c"]
levels = [{ only = ["far"], pixels = 9 }]`))
	describe := func(m scenefile.Model) string {
		return fmt.Sprintf("%s %v %v %q %q", m.Name, m.Size, m.KeepOrigin, m.Only.List(), m.Without.List())
	}
	changed := func(o scenefile.Overrides) scenefile.Model { return must(s.With(o)).Pools[0].Model }
	for want, m := range map[string]scenefile.Model{
		`kit.glb 0 true ["Épée" "a, b"] ["c"]`: s.Pools[0].Model,
		`kit.glb 0 false ["far"] []`:           s.Pools[0].Levels[0].Model,
		`kit.glb 2 true ["Épée" "a, b"] ["d"]`: changed(scenefile.Overrides{ModelSize: 2, Without: must(scenefile.Names("").With("d"))}),
		`b.glb 1 false [] []`:                  changed(scenefile.Overrides{Model: "b.glb"}),
		`b.glb 0 true [] []`:                   changed(scenefile.Overrides{Model: "b.glb", KeepOrigin: true}),
	} {
		if got := describe(m); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := string(must(os.ReadFile("testdata/format1.toml")))
	want := must(load(t, clean))
	for name, text := range map[string]string{
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":         "\ufeff" + clean,
		"UTF-16":      must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"one capital": strings.Replace(clean, "[[pool]]", "[[POOL]]", 1),
		"quoted keys": strings.Replace(clean, "[[pool]]", `[["\u0050ool"]]`, 1),
		"Builtin":     strings.Replace(clean, "builtin:coin", "Builtin:Coin", 1),
		"capitals":    strings.NewReplacer("size", "Size", `"grow"`, `"Grow"`, "[[pool]]", "[[Pool]]", "2.5s", "2.5 S").Replace(clean),
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n%+v", name, err, got)
		}
	}
}

func TestAMistakeIsPlacedAndNamed(t *testing.T) {
	const start = "format = 1\n[[pool]]\nname = 'a'\nsize = 5\n"
	const level = "[[pool.levels]]\nmodel = 'a'\npixels = 4\n"
	const spawner = start + "[[spawner]]\npool = 'a'\nrate = 1\n"
	for text, says := range map[string]string{
		"":                                             "format is missing",
		"format = 2\nnew = 1":                          "format is 2",
		"format = 1":                                   "no [[pool]]",
		"format = 1\n[pool]\nname = 'a'":               `pool 1 ("a"): size: it is missing`,
		"format = 1\n[[pools]]":                        `s.toml:2: unknown key "pools"; did you mean "pool"?`,
		start + "life_time = '1s'":                     `s.toml:5: unknown key "life_time"; did you mean "lifetime"?`,
		start + "rate = 5":                             `s.toml:5: unknown key "rate" here; it belongs in spawner`,
		start + "lifetime = 2.5":                       `s.toml:5: pool.lifetime must be a duration in quotes`,
		start + "lifetime = '2.5'":                     `lifetime: "2.5" is impossible`,
		start + "only = 'Sword'":                       "s.toml:5: pool.only must be a list of the names of nodes",
		start + "without = ['a', ' ']":                 "without: give the name of a node",
		start + "keep-origin = true":                   `did you mean "keep_origin"?`,
		start + "max = 1.5":                            "s.toml:5: pool.max must be a whole number",
		start + "max = 4":                              `pool 1 ("a"): max: 4 is impossible; give from 5 to 4000000`,
		start + "max = 1_000_001":                      "1000001 objects collide",
		"format = '1'":                                 "s.toml:1: format must be the number 1",
		start + "max\u00a0= 9":                         "s.toml:5: the character U+00A0",
		start + "order = “lifo”":                       "s.toml:5: the character U+201C",
		start + "size = 6":                             "s.toml:5:",
		start + "when_empty = 'recylce'":               `did you mean "recycle"?`,
		start + "colors = ['red']":                     "six hex digits",
		start + "model = 'builtin:coins'":              `did you mean "coin"?`,
		start + "restitution = nan":                    "restitution: NaN is impossible",
		"detail = -1\n" + start:                        "detail: -1 is impossible; give from 0 to 10000",
		"detail = nan\n" + start:                       "detail: NaN is impossible",
		start + "detail = 2":                           `unknown key "detail" here; it belongs in the top of the file`,
		start + "levels = ['far.obj']":                 "s.toml:5: pool.levels must be a list, as in [{ model",
		start + "levels = [{model = 'a'}]":             "level 1: give both model and pixels",
		start + "levels = [{pixel = 4}]":               `did you mean "pixels"?`,
		start + "levels = [{model='a', pixels=0}]":     "level 1: pixels: 0 is impossible",
		start + strings.Repeat(level, 2):               "level 2: level 1 has the same pixels",
		start + strings.Repeat(level, 16):              "the limit is 15",
		start + "name2 = ":                             "s.toml:5:",
		start + start[11:]:                             `pool 2 ("a"): name: pool 1 has it too`,
		start + "[[pool]]\nname='b'\nsize=0":           "size: 0 is impossible",
		start + "[[pool]]\nname='b'\nsize=4e6":         "pool.size must be a whole number",
		start + "[[pool]]\nname='b'\nsize=4_000_000":   "4000005 objects in all",
		start + "[[spawner]]\npool='A'\nrate=1":        `spawner 1: pool: no pool is named "A"; did you mean "a"?`,
		start + "[[spawner]]\npool='a'\nrate=inf":      "rate: +Inf is impossible",
		start + "[camera]\nposition=[0,3,0]":           "equals the target",
		spawner + "place = [1, 2]":                     "place: it has 2 numbers",
		spawner + "place = [1, 2, '3']":                "s.toml:8: spawner.place must be three numbers",
		spawner + "velocity = [1, 2, 3]":               "s.toml:8: spawner.velocity must be a range",
		spawner + "spin = { min = [1, 1, 1] }":         "min is above max",
		spawner + "spin = { mni = [1, 1, 1] }":         `s.toml:8: unknown key "mni"; did you mean "min"?`,
		spawner + "spin = { min = 1 }":                 "s.toml:8: spawner.spin",
		spawner + "spacing = 1":                        `without shape = "grid"`,
		spawner + "shape='grid'\nextent=[1e6,0,0]":     "raise spacing",
		start + "x = " + strings.Repeat("[", 1<<20):    "s.toml:5:",
		start + "#" + strings.Repeat(" ", 4<<20):       "over 4 MiB",
		start + strings.Repeat("[[spawner]]\n", 50000): "the limit is 4096",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), says) || !strings.HasPrefix(err.Error(), "s.toml") {
			t.Errorf("%.120q: got %.200v, want %s", text, err, says)
		}
	}
}

func TestAMistakeOfTOMLGetsItsCure(t *testing.T) {
	const start = "format = 1\n[[Pool]] # a\nname = 'a'\n\n# b\n"
	const spawner = "format = 1\npool = [{name = 'a', size = 1}]\n[[spawner]]\npool = 'a'\nrate = 1\n"
	for text, says := range map[string]string{
		start + `model = "C:\Users\a\ship.obj"`:                 ":6: pool.model: a backslash",
		start + `Model = "meshes\ship.obj"`:                     ":6: pool.model: a backslash",
		start + `model = "meshes\"`:                             ":6: pool.model: a backslash",
		start + `model = "new\tree.obj"` + "\nsize = 1":         "model: a backslash",
		start + "model = sphere":                                `:6: pool.model needs quotes; write model = "sphere"`,
		start + "model = épée.obj":                              `write model = "épée.obj"`,
		start + `model = "C:\épée.obj"`:                         "a backslash",
		start + "model = torus # round":                         `write model = "torus"`,
		start + `model = C:\my ship.obj`:                        `write model = "C:/my ship.obj"`,
		start + "model = 'ship.obj":                             ":6: pool.model must be a shape or a path, in quotes",
		start + "model =":                                       ":6: pool.model must be",
		start + "lifetime = 2.5s":                               `:6: pool.lifetime needs quotes; write lifetime = "2.5s"`,
		start + "collide = False":                               ":6: pool.collide must be true or false, in lower case",
		start + "z_up = yes":                                    ":6: pool.z_up must be true or false",
		start + "colide = False":                                `did you mean "collide"?`,
		start + "size = 1,000":                                  ":6: pool.size must be a whole number, as in 1500",
		start + "size = 010":                                    ":6: pool.size must be a whole number",
		start + "size = 99999999999999999999":                   ":6: pool.size must be a whole number",
		start + "friction = .5":                                 ":6: pool.friction must be a number, as in 0.5",
		start + "friction = 0,5":                                ":6: pool.friction must be a number, as in 0.5",
		start + "colors = [#ffb340]\nsize = 1":                  `:6: pool.colors must be a list, as in ["#ffb340"]`,
		start + "size: 5":                                       `:6: "size: 5" is not a setting; write key = value`,
		start + "model size = 5":                                ":6: \"model size = 5\" is not a setting",
		start + "size = 5;":                                     ":6: a comment starts with #",
		start + "// size":                                       ":6: a comment starts with #",
		start + "[[spawner]":                                    ":6: a table starts with",
		start + "Name = 'b'":                                    ":6: name is given twice",
		start + "[pool]":                                        "written [[pool]]",
		start + "[camera]\n[Camera]":                            ":7: camera is given twice",
		start + "[[camera]]":                                    "one [camera] table",
		"format = 1\nFORMAT = 1":                                ":2: format is given twice",
		"format = 1\rlook = 'plain'\r":                          ":1: a line ends with a carriage return",
		"format = 1\nlook = plain":                              `:2: look needs quotes; write look = "plain"`,
		"format = 1\npool = [{size = 1, name = a}]":             ":2: pool.name must be text in quotes",
		spawner + "[[Pool]]\nname = 'b'":                        "written [[pool]]",
		spawner + "place = (0, 1, 0)":                           ":6: spawner.place must be three numbers, as in [0, 1, 0]",
		spawner + "place = 0, 1, 0":                             ":6: spawner.place must be three numbers",
		spawner + "place = [0 1 0]":                             ":6: spawner.place must be three numbers",
		spawner + "place = [0, 1, 0\nspacing = 1":               ":6: spawner.place must be three numbers",
		spawner + "spin = { min: [0, 0, 0] }":                   ":6: spawner.spin must be a range",
		spawner + "spin = { min = [0, 0, 0], Min = [0, 0, 0] }": ":6: min is given twice",
		spawner + "spin.min = [0, 0, 0]\nSpin.Min = [0, 0, 0]":  ":7: min is given twice",
		spawner + "place = [900000, 1, 900000]":                 "reach 1272792 m from the origin",
		spawner + "extent = [1e6, 0, 1e6]":                      "collide = false",
	} {
		for _, text := range []string{text, strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
			if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("%q: got %v, want %s", text, err, says)
			}
		}
	}
}

func FuzzAnyTextIsASceneOrAnError(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/format1.toml"))))
	f.Add("format = 1\n[[Pool]]\nName = a\nspin = { 'Min' = [1,\n2] }")
	path := filepath.Join(f.TempDir(), "s.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if s, err := scenefile.Load(path); (s == nil) == (err == nil) {
			t.Errorf("%v, %v", s, err)
		}
	})
}

func TestTheWorkloadsScaleWithN(t *testing.T) {
	for _, n := range []int{1, 150, 600, 601, 1000, 9600, 10_000, 960_000, 960_001} {
		fountain := must(must(scenefile.Load("fountain")).With(scenefile.Overrides{N: n}))
		r := 0.5 * math.Sqrt(float64(n))
		got := fmt.Sprintf("%.2f %.2f %.2f %.2f %d", fountain.Rate(0), fountain.Reach(), fountain.Eye().Y, fountain.Eye().Z, fountain.SettleSteps())
		if want := fmt.Sprintf("%.2f %.2f %.2f %.2f 150", float64(n)*60/150, r, 1.2*r+12, 2.4*r+24); got != want {
			t.Errorf("fountain of %d: got %s, want %s", n, got, want)
		}
		heap := must(must(scenefile.Load("heap")).With(scenefile.Overrides{N: n}))
		grid, k := heap.Spawners[0].Emitter(0), math.Ceil(math.Sqrt(float64(n)/6))
		got = fmt.Sprintf("%.2f %d %.2f %d", grid.Rate, grid.Cells, grid.Extent.X, heap.SettleSteps())
		if want := fmt.Sprintf("%.2f %.0f %.2f 900", float64(n)/10, k, 0.9*(k-1)); got != want {
			t.Errorf("heap of %d: got %s, want %s", n, got, want)
		}
	}
}

func TestPoolsThatGrowWithoutEndShareTheLimit(t *testing.T) {
	s := must(load(t, "format = 1\npool = [{name='a', size=10, when_empty='grow'}, {name='b', size=30, when_empty='grow', collide=false}, {name='c', size=60}]"))
	if a, b := s.PoolOptions(0).Max, s.PoolOptions(1).Max; a != 1_000_000-60 || b != 30+(4_000_000-100)/2 {
		t.Errorf("maxima %d and %d", a, b)
	}
}

func TestTheInputsIncludeTheLevelAndLevelsOfDetailAndNoBuiltInModel(t *testing.T) {
	s := must(load(t, `format = 1
level = { model = "map.obj" }
pool = [{ name = "a", size = 1, levels = [{ model = "far.obj", pixels = 9 }] }, { name = "b", size = 1, model = "builtin:coin" }]`))
	if got, want := s.Inputs(nil, nil), []string{"far.obj", "map.obj", "s.toml"}; !reflect.DeepEqual(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
