package pool_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/respawn/respawn/pool"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can still override: -rapid.seed=0 explores.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A subject is a pool whose lives are numbered in the order of their spawning.
type subject interface {
	spawn() bool
	release(id int) bool
	releaseAll()
	own(owner, owned int) bool
	every(id int, task func() bool) bool
	after(id int, d time.Duration, fn func()) bool
	releaseAfter(id int, d time.Duration) bool
	releaseWhen(id int, finished func() bool) bool
	update(dt time.Duration)
	each(visit func(id int))
	counts() [4]int
}

// A player feeds a script of numbers to a subject as operations, also from inside its callbacks,
// and writes down all that it sees.
type player struct {
	subject
	script       []int
	lives, depth int
	log          []string
}

func (p *player) next(n int) int {
	if len(p.script) == 0 {
		return 0
	}
	v := p.script[0]
	p.script = p.script[1:]
	return v % n
}

func (p *player) note(words ...any) { p.log = append(p.log, fmt.Sprintln(words...)) }

func (p *player) called(what string, id int) {
	p.note(what, id)
	if p.depth < 4 && p.next(3) == 1 {
		p.depth++
		p.play()
		p.depth--
	}
}

func (p *player) play() {
	recent := func() int { return max(0, p.lives-1-p.next(6)) }
	answer := func(what string, id int) func() bool {
		return func() bool { p.called(what, id); return p.next(3) > 0 }
	}
	switch op, id := p.next(14), recent(); {
	case op < 4 || p.lives == 0:
		p.note("spawn", p.spawn())
	case op < 6:
		p.note("release", id, p.release(id))
	case op < 8:
		p.note("own", id, p.own(recent(), id))
	case op == 8:
		p.note("every", id, p.every(id, answer("task", id)))
	case op == 9 && p.next(4) == 0:
		p.note("release after", id, p.releaseAfter(id, time.Duration(p.next(42))))
	case op == 9:
		p.note("after", id, p.after(id, time.Duration(p.next(4)), func() { p.called("timer", id) }))
	case op == 10:
		p.note("when", id, p.releaseWhen(id, answer("poll", id)))
	case op == 11 && p.depth == 0:
		p.update(time.Duration(p.next(3)))
	case op == 12:
		p.each(func(id int) { p.called("visit", id) })
	case op == 13 && p.next(3) == 0:
		p.releaseAll()
	}
	p.note(p.counts())
}

type actual struct {
	*pool.Pool[thing]
	player  *player
	handles []pool.Handle
	lost    pool.Stats // what Unpool has reset
}

func (a *actual) unpool(t *rapid.T) {
	before := a.Stats()
	if err := a.Unpool(); err != nil {
		t.Fatal(err)
	}
	a.lost.Recycled += before.Recycled - a.Stats().Recycled
	a.lost.Refused += before.Refused - a.Stats().Refused
}

func (a *actual) spawn() bool {
	_, _, err := a.SpawnWith(func(h pool.Handle, obj *thing) {
		obj.id += a.player.lives // wrong unless the object was reset
		a.player.lives++
		a.handles = append(a.handles, h)
	})
	return err == nil
}
func (a *actual) release(id int) bool { return a.Release(a.handles[id]) == nil }
func (a *actual) releaseAll()         { a.ReleaseAll() }
func (a *actual) own(owner, owned int) bool {
	return pool.Own(a.handles[owner], a.handles[owned]) == nil
}
func (a *actual) every(id int, task func() bool) bool {
	return a.Every(a.handles[id], func(pool.Handle, *thing, float32) bool { return task() }) == nil
}
func (a *actual) after(id int, d time.Duration, fn func()) bool {
	return a.After(a.handles[id], d, func(pool.Handle, *thing) { fn() }) == nil
}
func (a *actual) releaseAfter(id int, d time.Duration) bool {
	return a.ReleaseAfter(a.handles[id], d) == nil
}
func (a *actual) releaseWhen(id int, finished func() bool) bool {
	return a.ReleaseWhen(a.handles[id], func(pool.Handle, *thing) bool { return finished() }) == nil
}
func (a *actual) update(dt time.Duration) { a.Update(dt) }
func (a *actual) each(visit func(int)) {
	for _, obj := range a.All() {
		visit(obj.id)
	}
}
func (a *actual) counts() [4]int {
	s, spanned := a.Stats(), 0
	for span := range a.Spans() {
		spanned += span.To - span.From
	}
	return [4]int{s.Active, spanned, s.Recycled + a.lost.Recycled, s.Refused + a.lost.Refused}
}

func TestThePoolBehavesLikeANaiveReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 6).Draw(t, "size")
		opts := pool.Options{
			Size: size, Max: size,
			WhenEmpty: pool.Policy(rapid.IntRange(0, 2).Draw(t, "policy")),
			Order:     pool.Order(rapid.IntRange(0, 1).Draw(t, "order")),
			Lifetime:  time.Duration(rapid.IntRange(0, 6).Draw(t, "lifetime")),
			IdleTrim:  time.Duration(rapid.IntRange(0, 3).Draw(t, "trim")),
			Unpooled:  rapid.Bool().Draw(t, "unpooled"),
		}
		if opts.WhenEmpty == pool.Grow {
			opts.Size = rapid.IntRange(0, size).Draw(t, "start")
		}
		hooked := rapid.Bool().Draw(t, "hooked")
		script := rapid.SliceOfN(rapid.IntRange(0, 83), 300, 600).Draw(t, "script")

		twin := opts
		twin.Unpooled = !opts.Unpooled
		got, other, reference := newActual(opts, hooked, script), newActual(twin, hooked, script), &player{script: script}
		late, switchAt := newActual(opts, hooked, script), rapid.IntRange(0, len(script)).Draw(t, "switch")
		reference.subject = &naive{
			player: reference, opts: opts, hooked: hooked,
			entering: map[int]bool{}, born: map[int]time.Duration{}, reason: map[int]pool.Reason{}, cause: map[int]pool.Reason{},
			slot: func(id int) int { return got.handles[min(id, len(got.handles)-1)].Slot() },
		}
		for len(reference.script) > 0 {
			if len(reference.script) <= switchAt {
				late.unpool(t)
			}
			for _, p := range []*player{got.player, other.player, late.player, reference} {
				p.log = nil
				p.play()
			}
			if !slices.Equal(late.player.log, reference.log) {
				t.Fatalf("unpooled on the way, the pool did\n%s\nand the reference\n%s", late.player.log, reference.log)
			}
			if !slices.Equal(got.player.log, reference.log) || !slices.Equal(other.player.log, reference.log) {
				t.Fatalf("the pool did\n%s\nwith Unpooled turned over\n%s\nand the reference\n%s", got.player.log, other.player.log, reference.log)
			}
			if s := got.Stats(); s.Active+s.Free != s.Total || s.Total > opts.Max || s.Recommended < s.Peak {
				t.Fatalf("counts do not add up: %+v", s)
			}
		}
	})
}

func newActual(opts pool.Options, hooked bool, script []int) *actual {
	a := &actual{Pool: must(pool.New[thing](opts)), player: &player{script: script}}
	a.player.subject = a
	if hooked {
		a.OnSpawn(func(_ pool.Handle, obj *thing) { a.player.called("spawned", obj.id) })
		a.OnDespawn(func(h pool.Handle, obj *thing) { a.player.called(h.Reason().String(), obj.id) })
	}
	return a
}
