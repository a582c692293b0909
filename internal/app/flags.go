package app

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene"
)

const (
	maxFrames    = 10_000_000
	maxThreads   = 1024
	maxWindow    = 16384
	maxAnimation = 1800 // frames
)

// A usageError is a wrong flag, which exits with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type options struct {
	scene     string
	overrides scenefile.Overrides
	stage     stage.Options // without its Workers, which a run adds
	threads   int           // 0 means all cores

	window                        image.Point
	instancing, overlay, headless bool
	frames, warmup                int

	json                             bool
	screenshot, animation, dump, csv string
	cpuProfile, memProfile           string
	inspect, printScene              string
	poseTime                         time.Duration
	version, compare                 bool
	modes                            []string
	runs                             int
	report, bench                    string

	given map[string][]string // the flags on the command line, with each value as it was typed
}

func (o *options) has(flag string) bool { _, given := o.given[flag]; return given }

// measuring reports a run of a set number of steps, as opposed to one that follows the clock.
func (o *options) measuring() bool { return o.frames > 0 }

type flagGroup struct {
	title string
	flags []flagSpec
}

// A flagSpec with no argument is a switch.
type flagSpec struct {
	name, argument, help string
	set                  func(string) error
}

func (o *options) groups() []flagGroup {
	change := &o.overrides
	return []flagGroup{
		{"What runs", []flagSpec{
			{"scene", "NAME|FILE", "cubes (default), " + strings.Join(scenefile.Builtins()[1:], ", ") + ", or a TOML scene file", text(&o.scene)},
			{"mode", "MODE", "pooled (default), unpooled or ecs", o.setMode},
			{"model", "NAME|FILE", "cube, sphere, cylinder, torus, or a glTF, GLB, OBJ, STL or PLY file", text(&change.Model)},
			{"model-size", "METRES", "the model's longest side (default 1)", o.setModelSize},
			{"z-up", "", "stand a Z-up model upright", toggle(&change.ZUp)},
			{"keep-origin", "", "keep the origin and units of the model's file, in place of centring and sizing it", toggle(&change.KeepOrigin)},
			{"only", "NODES", "take these named nodes of the model alone, as in Body,Sword; -inspect lists them", nodeNames(&change.Only)},
			{"without", "NODES", "leave these out; * matches any text, and both flags may be repeated", nodeNames(&change.Without)},
			{"clip", "NAME|NUMBER", "the model's clip to play, counted from 0, or none; -inspect lists them", text(&change.Clip)},
			{"level", "FILE", "a model to collide with in place of the ground, in its own units", text(&change.Level)},
			{"n", "N", "size of the main pool; the rate scales with it unless given", whole(&change.N, 1, scenefile.MaxObjects)},
			{"rate", "R", "spawns a second", o.setRate},
			{"lifetime", "D", "release each object after a duration such as 2.5s", o.setLifetime},
			{"when-empty", "POLICY", "recycle, grow or refuse", text(&change.WhenEmpty)},
			{"seed", "S", "of the random forces (default 1)", o.setSeed},
			{"threads", "T", "for physics and large pools (default: all cores)", whole(&o.threads, 1, maxThreads)},
		}},
		{"How it is drawn", []flagSpec{
			{"window", "WxH", "(default 1280x720)", o.setWindow},
			{"detail", "PIXELS", fmt.Sprintf("how wrong a level of detail may look (default %v); 0 draws the full mesh", scene.DefaultDetail), o.setDetail},
			{"instancing", "", "=false hands each node to g3n's renderer", toggle(&o.instancing)},
			{"overlay", "", "=false starts without it; a measured fountain has none unless asked", toggle(&o.overlay)},
			{"headless", "", "no window and no GL; measures 600 frames unless -frames is given", toggle(&o.headless)},
		}},
		{"Measuring", []flagSpec{
			{"frames", "F", "time F frames of one step each, without vsync, then exit", whole(&o.frames, 1, maxFrames)},
			{"warmup", "W", "untimed, undrawn steps first (default: until the pools are steady)", whole(&o.warmup, 0, maxFrames)},
			{"compare", "", "run the modes against each other and give a verdict", toggle(&o.compare)},
			{"modes", "A,B", "the modes to compare (default pooled,unpooled,ecs)", o.setModes},
			{"runs", "N", "of each mode in a comparison", whole(&o.runs, 1, 1000)},
		}},
		{"Output (a FILE of - is stdout)", []flagSpec{
			{"json", "", "print the result as one JSON object", toggle(&o.json)},
			{"report", "FILE", "compare, and write one HTML page", text(&o.report)},
			{"bench", "FILE", "compare, and write lines for benchstat", text(&o.bench)},
			{"csv", "FILE", "the time of each frame", text(&o.csv)},
			{"screenshot", "FILE", "the last frame, as PNG", text(&o.screenshot)},
			{"animation", "FILE", "the measured frames, as GIF", text(&o.animation)},
			{"dump", "FILE", "the last poses, a line each: x y z qx qy qz qw speed", text(&o.dump)},
			{"cpuprofile", "FILE", "for go tool pprof", text(&o.cpuProfile)},
			{"memprofile", "FILE", "for go tool pprof", text(&o.memProfile)},
		}},
		{"Print and exit", []flagSpec{
			{"inspect", "FILE", "what is in a model", text(&o.inspect)},
			{"time", "D", "with -inspect and -clip, measure the pose at a time such as 0.8s", o.setPoseTime},
			{"print-scene", "NAME", "a built-in scene, as a file to start from", text(&o.printScene)},
			{"version", "", "the version", toggle(&o.version)},
		}},
	}
}

func help() string {
	w := new(strings.Builder)
	fmt.Fprint(w, "respawn shows and measures object pooling in the g3n scene graph.\n\nUsage: respawn [flags]\n")
	for _, group := range new(options).groups() {
		fmt.Fprintf(w, "\n%s:\n", group.title)
		for _, f := range group.flags {
			fmt.Fprintf(w, "  %-20s %s\n", "-"+f.name+" "+f.argument, f.help)
		}
	}
	fmt.Fprint(w, `
Examples:
  respawn -model ship.glb -n 1000
  respawn -scene fountain -n 100000 -frames 300 -json
  respawn -scene fountain -rate 60000 -headless -report pooling.html
  respawn -print-scene cubes > mine.toml && respawn -scene mine.toml
`)
	return w.String()
}

func parseFlags(args []string) (*options, error) {
	o := &options{
		scene: "cubes", stage: stage.Options{Seed: 1}, window: image.Pt(1280, 720), instancing: true,
		modes: stage.Modes(), given: map[string][]string{},
	}
	set := flag.NewFlagSet("respawn", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	var names []string
	var wrong error
	for _, group := range o.groups() {
		for _, f := range group.flags {
			names = append(names, "-"+f.name)
			define := set.Func
			if f.argument == "" {
				define = set.BoolFunc
			}
			define(f.name, "", func(value string) error {
				o.given[f.name] = append(o.given[f.name], value)
				if err := f.set(value); err != nil {
					wrong = usagef("-%s %.80q: %w", f.name, value, err)
				}
				return wrong
			})
		}
	}
	err := set.Parse(args)
	switch {
	case wrong != nil:
		return nil, wrong
	case errors.Is(err, flag.ErrHelp):
		return nil, err
	case err != nil:
		if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: "); unknown {
			return nil, usagef("there is no flag %s; did you mean %s? -h lists them", name, scenefile.Nearest(name, names))
		}
		return nil, usagef("%w; -h lists the flags", err)
	case set.NArg() > 0:
		return nil, usagef("%.80q is not a flag; give a file with -model or -scene, and a switch its value as in -instancing=false", set.Arg(0))
	}
	return o, o.reconcile()
}

// reconcile refuses flags that would silently do nothing together.
func (o *options) reconcile() error {
	o.compare = o.compare || o.has("report") || o.has("bench")
	for _, clash := range []struct {
		applies bool
		flags   []string
		why     string
	}{
		{o.headless, []string{"screenshot", "animation"}, "needs a window; leave out -headless"},
		{o.inspect == "" || o.overrides.Clip == "", []string{"time"}, "is for measuring a pose; add -inspect and -clip"},
		{o.inspect != "", []string{"level"}, "is for a run; give the file to -inspect itself"},
		{!o.compare, []string{"modes", "runs"}, "is for a comparison; add -compare"},
		{o.compare, []string{"mode"}, "is for a single run; a comparison takes -modes"},
		{o.compare, []string{"screenshot", "animation", "dump", "cpuprofile", "memprofile"}, "is for a single run, not a comparison"},
		{o.frames == 0 || o.frames > maxAnimation, []string{"animation"}, fmt.Sprintf("needs -frames, of at most %d", maxAnimation)},
	} {
		for _, name := range clash.flags {
			if clash.applies && o.has(name) {
				return usagef("-%s %s", name, clash.why)
			}
		}
	}
	if o.headless && !o.compare && o.frames == 0 {
		o.frames = 600
	}
	return nil
}

func text(to *string) func(string) error {
	return func(value string) error {
		if *to = value; value == "" {
			return errors.New("it is empty; give a name")
		}
		return nil
	}
}

func nodeNames(to *scenefile.Names) func(string) error {
	return func(value string) (err error) {
		*to, err = to.With(value)
		return err
	}
}

func toggle(to *bool) func(string) error {
	return func(value string) (err error) {
		if *to, err = strconv.ParseBool(value); err != nil {
			return errors.New("give true or false")
		}
		return nil
	}
}

func whole(to *int, lo, hi int) func(string) error {
	return func(value string) (err error) {
		if *to, err = strconv.Atoi(strings.ReplaceAll(value, "_", "")); err != nil || *to < lo || *to > hi {
			return fmt.Errorf("give a whole number from %d to %d", lo, hi)
		}
		return nil
	}
}

func (o *options) setMode(value string) error {
	k, err := scenefile.Choose(value, stage.Modes())
	o.stage.Mode = stage.Mode(k)
	return err
}

func (o *options) setModes(value string) error {
	o.modes = strings.Split(value, ",")
	for i, word := range o.modes {
		k, err := scenefile.Choose(word, stage.Modes())
		if err != nil {
			return err
		}
		o.modes[i] = stage.Modes()[k]
	}
	if len(o.modes) < 2 || len(o.modes) > 6 {
		return errors.New("give from two to six modes, as in pooled,unpooled")
	}
	return nil
}

func (o *options) setModelSize(value string) (err error) {
	if o.overrides.ModelSize, err = strconv.ParseFloat(value, 64); err != nil || o.overrides.ModelSize == 0 {
		return errors.New("give a length above 0, as in 2.5")
	}
	return nil
}

func (o *options) setRate(value string) error {
	rate, err := strconv.ParseFloat(value, 64)
	if o.overrides.Rate = &rate; err != nil {
		return errors.New("give a number of spawns a second, as in 50 or 0.5")
	}
	return nil
}

func (o *options) setDetail(value string) error {
	pixels, err := strconv.ParseFloat(value, 64)
	if inside := pixels >= 0 && pixels <= scenefile.MaxDetail; err != nil || !inside { // NaN is not
		return fmt.Errorf("give a number of pixels from 0 to %d, as in 0.5; 0 draws the full mesh", scenefile.MaxDetail)
	}
	o.overrides.Detail = &pixels
	return nil
}

func (o *options) setLifetime(value string) error {
	lifetime, err := time.ParseDuration(value)
	if o.overrides.Lifetime = &lifetime; err != nil {
		return errors.New("give a duration with its unit, as in 2.5s or 300ms")
	}
	return nil
}

func (o *options) setPoseTime(value string) (err error) {
	if o.poseTime, err = time.ParseDuration(value); err != nil || o.poseTime < 0 {
		return errors.New("give a time from the clip's start with its unit, as in 0.8s or 300ms")
	}
	return nil
}

func (o *options) setSeed(value string) (err error) {
	if o.stage.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
		return errors.New("give a whole number that is not negative")
	}
	return nil
}

func (o *options) setWindow(value string) error {
	width, height, _ := strings.Cut(strings.ToLower(value), "x")
	if errors.Join(whole(&o.window.X, 16, maxWindow)(width), whole(&o.window.Y, 16, maxWindow)(height)) != nil {
		return fmt.Errorf("give a width and a height from 16 to %d, as in 1280x720", maxWindow)
	}
	return nil
}
