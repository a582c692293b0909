package compare_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/compare"
)

// TestMain is the program of each run, whose first argument is the quirk of its game.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		m.Run()
	} else if os.Args[1] != "astray" {
		_, _ = compare.Run(context.Background(), gameWith(os.Args[1]), compare.Options{})
	}
}

type spark struct{ trail [16]float32 }

// sprites stands in for a node pool, whose frames can be made slow.
type sprites struct {
	*pool.Pool[spark]
	nodeByNode bool
}

func (s *sprites) SetInstancing(on bool) { s.nodeByNode = !on }
func (s *sprites) SetDetail(float32)     {}
func (s *sprites) Drawn() int            { return s.Len() }
func (s *sprites) DrawnTriangles() int   { return 2 * s.Len() }

// gameWith spawns 50 sparks a step, which live for ten.
func gameWith(quirk string) func(compare.Setup) (compare.Game, error) {
	return func(s compare.Setup) (game compare.Game, err error) {
		values, _ := pool.New[spark](pool.Options{Size: 2000, Lifetime: 10})
		sparks, rate, steps := &sprites{Pool: values}, int(50*s.Share), 0
		rows, _ := pool.NewFlat[spark](pool.Options{})
		if quirk != "no pools" {
			err = errors.Join(s.Pools.Add("<sparks>", sparks), s.Pools.Add("rows", rows))
		}
		var misstep func() error // in the second timed frame
		game.Warmup, game.Step = 20, func() error {
			s.Pools.Update(1)
			for range rate {
				_, _, _ = sparks.Spawn()
			}
			if steps++; steps == 22 && misstep != nil {
				return misstep()
			}
			return nil
		}
		switch quirk {
		case "chatty":
			misstep = func() error { _, err := fmt.Print(strings.Repeat("no newline ", 1e4)); return err }
			game.Picture = func() (image.Image, error) { return image.NewGray(image.Rect(0, 0, 2, 2)), nil }
		case "unfair":
			if s.Mode == compare.Unpooled {
				rate++
			}
		case "slow":
			game.Draw = func() error {
				if sparks.nodeByNode && s.Share == 1 {
					time.Sleep(time.Hour)
				}
				return nil
			}
		case "minimised":
			game.Poll = func() (bool, error) {
				if steps != 21 {
					return false, nil
				}
				time.Sleep(time.Second)
				steps++
				return true, nil
			}
		case "broken":
			err = errors.New("no such model")
		case "no step":
			game.Step = nil
		case "failing":
			misstep = func() error { return errors.New("out of arrows") }
		case "panicking":
			misstep = func() error { return fmt.Errorf("%v", sparks.Get(pool.Handle{}).trail[0]) }
		case "crashing":
			misstep = func() error { go panic("elsewhere"); select {} }
		case "exiting":
			misstep = func() error { os.Exit(0); return nil }
		case "hanging":
			misstep = func() error { time.Sleep(time.Hour); return errors.New("woke") }
		}
		return game, err
	}
}

func run(ctx context.Context, quirk string, runs int) (*compare.Result, error) {
	return compare.Run(ctx, gameWith(quirk), compare.Options{Runs: runs, Frames: 30, Args: []string{quirk, rand.Text()}})
}

type figures struct {
	SameState bool `json:"same_state"`
	Modes     map[string]struct {
		Spawned, Created int
		Allocs           float64 `json:"allocs_per_frame"`
		MsMax            float64 `json:"ms_max"`
	}
	Ladder struct{ Rungs []struct{ Live int } }
}

func compared(t *testing.T, quirk string, runs int) (result *compare.Result, f figures) {
	t.Helper()
	result, err := run(t.Context(), quirk, runs)
	if err == nil {
		err = json.Unmarshal([]byte(written(t, result.WriteJSON)), &f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result, f
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAGameThatKnowsNoModesIsComparedAndSized(t *testing.T) {
	result, f := compared(t, "chatty", 6)
	pooled, unpooled := f.Modes["pooled"], f.Modes["unpooled"]
	if !f.SameState || pooled.Spawned != 1500 || pooled.Created != 0 || pooled.Allocs >= 1 || unpooled.Created != 1500 || int(unpooled.Allocs) != 50 {
		t.Errorf("%+v", f)
	}
	if result.Sizes["<sparks>"] != 550 || !slices.Equal(result.StillPooled, []string{"rows"}) || !strings.HasPrefix(result.Verdict, "Pooling ") {
		t.Errorf("%+v", result)
	}
	text, page := written(t, result.WriteText), written(t, result.WriteHTML)
	for _, want := range []string{`550 for "<sparks>" (now 2,000, peak 500)`, `"rows" could not be unpooled`, "stepping", "Against unpooled"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	if strings.Contains(text, "start-up") || strings.Contains(text, "spawning") {
		t.Errorf("it gives figures that it cannot know:\n%s", text)
	}
	if !strings.Contains(page, "&lt;sparks&gt;") || strings.Contains(page, "<sparks>") || !strings.Contains(page, "data:image/png") {
		t.Error(page)
	}
}

func TestAGameThatWorksHarderInOneModeGetsNoVerdict(t *testing.T) {
	if result, f := compared(t, "unfair", 1); f.SameState || !strings.Contains(result.Verdict, "cannot be compared") {
		t.Error(result.Verdict)
	}
}

func TestAFrameThatNeverEndsIsGivenUpForFewerObjects(t *testing.T) {
	result, f := compared(t, "slow", 1)
	if got := fmt.Sprint(f.Ladder.Rungs); got != "[{30} {30} {30} {500}]" || !strings.Contains(result.Gain, "30 of the 500 objects") {
		t.Error(got, result.Gain)
	}
}

func TestTheWaitOfAMinimisedWindowIsInNoFrame(t *testing.T) {
	if _, f := compared(t, "minimised", 1); f.Modes["pooled"].MsMax >= 1000 {
		t.Errorf("%+v", f)
	}
}

func TestAFailureSaysWhatWentWrong(t *testing.T) {
	for quirk, want := range map[string]string{
		"broken": "no such model", "no step": "no Step", "no pools": "added no pool", "failing": "out of arrows",
		"panicking": "compare_test.go:", "crashing": "panic: elsewhere", "exiting": "must not end the program", "astray": "must reach compare.Run",
	} {
		if _, err := run(t.Context(), quirk, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", quirk, err)
		}
	}
}

func TestTheContextEndsARunThatHangs(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := run(ctx, "hanging", 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestWrongOptionsAndASecondCallWithTheSameArgumentsAreRefused(t *testing.T) {
	args := []string{"broken", rand.Text()}
	for _, c := range []struct {
		compare.Options
		want string
	}{
		{compare.Options{Modes: []compare.Mode{compare.Pooled}}, "two to six"},
		{compare.Options{Modes: []compare.Mode{compare.Pooled, "flat"}}, `no mode "flat"`},
		{compare.Options{Runs: -1}, "negative"},
		{compare.Options{}, "no such model"},
		{compare.Options{}, "another call of Run"},
	} {
		c.Args = args
		if _, err := compare.Run(t.Context(), gameWith("broken"), c.Options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
