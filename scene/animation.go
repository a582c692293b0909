package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/playback"
	"github.com/respawn/respawn/scene/model"
)

// Animator plays a model's clips on the objects of a pool. Clips run on the pool's clock, which
// Update moves, and end with the object's life.
type Animator interface {
	// Play starts a clip on one object.
	Play(h pool.Handle, clip string, how Playback) error
	// Prepare does ahead of time what the first Play of each clip would.
	Prepare(clips ...string) error
	// SetSpeed changes the speed of an object's clip.
	SetSpeed(h pool.Handle, speed float32) error
	// Playing returns an object's clip, and how far into it the object is.
	Playing(h pool.Handle) (clip string, at time.Duration)
	// Finished reports whether an object has played a clip once to its end.
	Finished(h pool.Handle) bool
	// Joint returns where a named joint of an object is now.
	Joint(h pool.Handle, name string) (Transform, error)
}

// Rest stands for a clip in which the model is at rest, as it is at the start of every life.
const Rest = ""

// Playback says how to play a clip. The zero value loops it from its start, at once.
type Playback struct {
	Once    bool          // stop at the end and stay there
	Release bool          // play once and then release the object, unless another clip has taken over
	Speed   float32       // 0 means 1. Below 0 the clip runs backwards, and starts at its end
	Start   time.Duration // how far into the clip to start
	Fade    time.Duration // how long to cross-fade from what was playing
}

const maxSpeed = 1000

// Clips lists the model's clips in the order of its file.
func (m *Model) Clips() []model.Clip {
	if m.asset.clips == nil {
		return nil
	}
	return slices.Clone(m.asset.clips.Rig.Clips)
}

// FindClip returns the index in [Model.Clips] of the clip that Play takes a name for. That is the one
// of this name, or else of this name in any letter case or after a prefix such as "Armature|", or else
// of this number. An error lists the clips.
func (m *Model) FindClip(name string) (int, error) {
	if m.asset.clips == nil {
		return 0, errors.New("the model has no clips")
	}
	return m.asset.clips.Rig.FindClip(name)
}

// An animation is what a pool keeps once it has played a clip.
type animation[T any] struct {
	tracks *pool.Component[playback.Track]
	fades  *pool.Component[playback.Fade]
	// watched is true of a life that has been given the task release, which is once at most.
	watched *pool.Component[bool]
	release func(pool.Handle, *T) bool

	clips  []*playback.Clip // by their IDs; nil unless prepared
	named  map[string]*playback.Clip
	names  []string // by which each was last played
	joints map[string]joint
}

// Prepare bakes clips, or all of the model's if none is named, and has the pool drawn with the
// shaders that pose it. Play does both when it has to; call Prepare while loading, so that no frame
// of the game waits for them. An error lists the clips that the model has.
func (p *modelPool[T]) Prepare(clips ...string) error {
	for k := 0; len(clips) == 0 && k < len(p.Model().Clips()); k++ {
		if _, err := p.bake(k); err != nil {
			return err
		}
	}
	for _, name := range clips {
		if _, err := p.clip(name); err != nil {
			return err
		}
	}
	return nil
}

func (p *modelPool[T]) clip(name string) (c *playback.Clip, err error) {
	if c = p.animation.named[name]; c != nil {
		return c, nil
	}
	number := model.Rest
	if name != Rest || p.Model().asset.clips == nil {
		if number, err = p.Model().FindClip(name); err != nil {
			return nil, fmt.Errorf("scene: %w", err)
		}
	}
	if c, err = p.bake(number); err == nil {
		p.animation.named[name] = c
	}
	return c, err
}

func (p *modelPool[T]) bake(number int) (*playback.Clip, error) {
	a, library := &p.animation, p.Model().asset.clips
	c, err := library.Bake(number)
	if err != nil {
		return nil, fmt.Errorf("scene: clip %d: %w", number, err)
	}
	if a.tracks == nil {
		a.tracks, a.fades, a.watched = pool.Attach[playback.Track](p.objects), pool.Attach[playback.Fade](p.objects), pool.Attach[bool](p.objects)
		a.release = func(h pool.Handle, _ *T) bool { return a.tracks.Of(h).Release && p.Finished(h) }
		a.clips, a.named = make([]*playback.Clip, len(library.Rig.Clips)+1), map[string]*playback.Clip{}
		a.names = make([]string, len(a.clips))
		a.clips[0], _ = library.Bake(model.Rest) // baked with any other
	}
	a.clips[c.ID] = c
	p.batch.use(gpu.Features{Posed: true})
	p.batch.widen(c.Bounds)
	p.edits++
	return c, nil
}

// Play starts a clip on one object, from the start even if it is playing already. The clip is
// [Rest], or a name or a number as [Model.FindClip] takes it. Only the first use of a name allocates.
func (p *modelPool[T]) Play(h pool.Handle, clip string, how Playback) error {
	if p.objects.Get(h) == nil {
		return pool.ErrStale
	}
	if err := checkSpeed(how.Speed); err != nil {
		return err
	}
	c, err := p.clip(clip)
	if err != nil {
		return err
	}
	a := &p.animation
	if watched := a.watched.Of(h); how.Release && !*watched {
		if err := p.objects.ReleaseWhen(h, a.release); err != nil {
			return err
		}
		*watched = true
	}
	next := playback.Start(c, p.objects.Now(), how.Start.Seconds(), float64(cmp.Or(how.Speed, 1)), how.Once || how.Release)
	next.Release, a.names[c.ID] = how.Release, clip
	a.tracks.Of(h).FadeTo(next, a.fades.Of(h), how.Fade)
	p.edits++
	return nil
}

func checkSpeed(speed float32) error {
	if !(math.Abs(float64(speed)) <= maxSpeed) {
		return fmt.Errorf("scene: a clip's speed is %v; it must lie between -%d and %[2]d", speed, maxSpeed)
	}
	return nil
}

// track returns nil if h is stale or the pool has never played.
func (p *modelPool[T]) track(h pool.Handle) *playback.Track {
	if p.animation.tracks == nil {
		return nil
	}
	return p.animation.tracks.Of(h)
}

// SetSpeed has an object's clip go on from where it is at another speed. 0 holds it still.
func (p *modelPool[T]) SetSpeed(h pool.Handle, speed float32) error {
	if p.objects.Get(h) == nil {
		return pool.ErrStale
	}
	err := checkSpeed(speed)
	if t := p.track(h); t != nil && err == nil {
		t.SetSpeed(p.animation.clips[t.Clip], p.objects.Now(), float64(speed))
		p.edits++
	}
	return err
}

// Playing returns an object's clip, by the name that Play was last given for it, and how far into it
// the object is. It returns [Rest] if h is stale.
func (p *modelPool[T]) Playing(h pool.Handle) (clip string, at time.Duration) {
	t := p.track(h)
	if t == nil {
		return Rest, 0
	}
	return p.animation.names[t.Clip], time.Duration(t.Seconds(p.animation.clips[t.Clip], p.objects.Now()) * float64(time.Second))
}

// Finished reports whether an object has played a clip once to its end. A loop never finishes.
func (p *modelPool[T]) Finished(h pool.Handle) bool {
	t := p.track(h)
	return t != nil && t.Finished(p.objects.Now())
}

// frames sets out to those that pose the objects of a span.
func (a *animation[T]) frames(s pool.Span, out []cull.Extra, at time.Duration) {
	playback.Frames(out, a.tracks.Rows(s), a.fades.Rows(s), a.clips, at)
}
