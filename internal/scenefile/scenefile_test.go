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

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := string(must(os.ReadFile("testdata/format1.toml")))
	want := must(load(t, clean))
	for name, text := range map[string]string{
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":      "\ufeff" + clean,
		"UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"capitals": strings.NewReplacer("size", "Size", `"grow"`, `"Grow"`, "[[pool]]", "[[Pool]]", "2.5s", "2.5 S").Replace(clean),
	} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n%+v", name, err, got)
		}
	}
}

func TestAMistakeIsPlacedAndNamed(t *testing.T) {
	const start = "format = 1\n[[pool]]\nname = 'a'\nsize = 5\n"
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
