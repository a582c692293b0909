package pool_test

import (
	"cmp"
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
	return [4]int{s.Active, spanned, s.Recycled, s.Refused}
}

// naive is the reference: lists, linear searches and recursion, and no reuse of anything.
type naive struct {
	player               *player
	opts                 pool.Options
	hooked               bool
	live                 []int
	entering             map[int]bool
	born                 map[int]time.Duration
	ties                 [][2]int // owner, owned
	tasks, timers, polls []*naiveJob
	now                  time.Duration
	held                 int // live, or not yet through the exit
	recycled, refused    int
}

type naiveJob struct {
	id   int
	due  time.Duration
	run  func() bool
	done bool
}

func (n *naive) alive(id int) bool { return slices.Contains(n.live, id) }

func (n *naive) spawn() bool {
	for n.held == n.opts.Max {
		if n.opts.WhenEmpty != pool.RecycleOldest || len(n.live) == 0 || n.entering[n.live[0]] {
			n.refused++
			return false
		}
		n.recycled++
		n.release(n.live[0])
	}
	id := n.player.lives
	n.player.lives++
	n.held++
	n.live, n.born[id], n.entering[id] = append(n.live, id), n.now, true
	if n.hooked {
		n.player.called("spawned", id)
	}
	n.entering[id] = false
	if !n.alive(id) {
		n.leave(id)
		return false
	}
	return true
}

func (n *naive) release(id int) bool {
	if !n.alive(id) {
		return false
	}
	n.live = slices.DeleteFunc(n.live, func(other int) bool { return other == id })
	n.disown(id)
	if !n.entering[id] {
		n.leave(id)
	}
	return true
}

func (n *naive) leave(id int) {
	for {
		k := slices.IndexFunc(n.ties, func(tie [2]int) bool { return tie[0] == id })
		if k < 0 {
			break
		}
		n.release(n.ties[k][1])
	}
	if n.hooked {
		n.player.called("despawned", id)
	}
	n.held--
}

func (n *naive) disown(id int) {
	n.ties = slices.DeleteFunc(n.ties, func(tie [2]int) bool { return tie[1] == id })
}

func (n *naive) own(owner, owned int) bool {
	if owner == owned || !n.alive(owner) || !n.alive(owned) {
		return false
	}
	n.disown(owned)
	n.ties = slices.Insert(n.ties, 0, [2]int{owner, owned})
	return true
}

func (n *naive) releaseAll() { n.each(func(id int) { n.release(id) }) }

func (n *naive) add(list *[]*naiveJob, job naiveJob) bool {
	*list = append(*list, &job)
	return n.alive(job.id)
}
func (n *naive) every(id int, task func() bool) bool {
	return n.add(&n.tasks, naiveJob{id: id, run: task})
}
func (n *naive) after(id int, d time.Duration, fn func()) bool {
	return n.add(&n.timers, naiveJob{id: id, due: n.now + d, run: func() bool { fn(); return false }})
}
func (n *naive) releaseWhen(id int, finished func() bool) bool {
	return n.add(&n.polls, naiveJob{id: id, run: func() bool { return !finished() || n.release(id) }})
}

func (n *naive) update(dt time.Duration) {
	n.now += dt
	run := func(jobs []*naiveJob) {
		for _, j := range slices.SortedStableFunc(slices.Values(jobs), func(a, b *naiveJob) int { return cmp.Compare(a.due, b.due) }) {
			if !j.done && j.due <= n.now && n.alive(j.id) {
				j.done = !j.run()
			}
		}
	}
	run(n.tasks)
	run(n.timers)
	n.each(func(id int) {
		if n.opts.Lifetime > 0 && n.now-n.born[id] >= n.opts.Lifetime {
			n.release(id)
		}
	})
	run(n.polls)
}

func (n *naive) each(visit func(int)) {
	for _, id := range slices.Clone(n.live) {
		if n.alive(id) {
			visit(id)
		}
	}
}

func (n *naive) counts() [4]int { return [4]int{len(n.live), len(n.live), n.recycled, n.refused} }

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

		got, reference := &player{script: script}, &player{script: script}
		p := must(pool.New[thing](opts))
		if hooked {
			p.OnSpawn(func(_ pool.Handle, obj *thing) { got.called("spawned", obj.id) })
			p.OnDespawn(func(_ pool.Handle, obj *thing) { got.called("despawned", obj.id) })
		}
		got.subject = &actual{Pool: p, player: got}
		reference.subject = &naive{player: reference, opts: opts, hooked: hooked, entering: map[int]bool{}, born: map[int]time.Duration{}}
		for len(got.script) > 0 {
			got.log, reference.log = nil, nil
			got.play()
			reference.play()
			if !slices.Equal(got.log, reference.log) {
				t.Fatalf("the pool did\n%s\nand the reference\n%s", got.log, reference.log)
			}
			if s := p.Stats(); s.Active+s.Free != s.Total || s.Total > opts.Max {
				t.Fatalf("counts do not add up: %+v", s)
			}
		}
	})
}
