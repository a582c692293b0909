package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// A clip is the one that the objects of a pool loop. The zero value is none.
type clip struct {
	name    string // by which the pool finds it
	number  int
	seconds float32
}

// chooseClip takes a clip as a scene names it.
func chooseClip(m *scene.Model, name string) (c clip, err error) {
	clips := m.Clips()
	switch {
	case name == scenefile.NoClip || name == "" && len(clips) == 0:
		return c, nil
	case name == "":
		c.number = defaultClip(clips)
	default:
		if c.number, err = m.FindClip(name); err != nil {
			return c, err
		}
	}
	return clipAt(m, c.number), nil
}

// clipAt goes by the clip's name, unless that is missing or stands for another.
func clipAt(m *scene.Model, number int) clip {
	c := m.Clips()[number]
	if found, err := m.FindClip(c.Name); err != nil || found != number || c.Name == "" || c.Name == scenefile.NoClip {
		c.Name = strconv.Itoa(number)
	}
	return clip{c.Name, number, c.Seconds}
}

// defaultClip prefers a gait, and of "Walk" and "Walk_Backwards" the plainer name. Without one, it
// takes the first clip that is neither a death nor a single pose.
func defaultClip(clips []model.Clip) int {
	rank := func(c model.Clip) (kind, length int) {
		name := strings.ToLower(c.Name)
		has := func(word string) bool { return strings.Contains(name, word) }
		preferred := []string{"walk", "run", "trot", "gallop", "fly", "swim", "move", "idle"}
		switch k := slices.IndexFunc(preferred, has); {
		case c.Seconds == 0 || slices.ContainsFunc([]string{"die", "death", "dead", "pose"}, has):
			return len(preferred) + 1, 0
		case k < 0:
			return len(preferred), 0
		default:
			return k, len(name)
		}
	}
	return slices.Index(clips, slices.MinFunc(clips, func(a, b model.Clip) int {
		kindA, lengthA := rank(a)
		kindB, lengthB := rank(b)
		return cmp.Or(kindA-kindB, lengthA-lengthB)
	}))
}

// setClip has the live objects fade to a clip, and later ones start with it.
func (p *objectPool) setClip(name string) error {
	c, err := chooseClip(p.Model(), name)
	if err != nil || c == p.clip {
		return err
	}
	if err := p.Prepare(c.name); err != nil {
		return err
	}
	p.clip = c
	p.each(func(h pool.Handle) { p.play(h, 250*time.Millisecond) })
	return nil
}

// play starts the clip at a random point. It has numbers of its own, so that no clip changes a state's hash.
func (p *objectPool) play(h pool.Handle, fade time.Duration) {
	start := time.Duration(p.clipStarts.Float32() * p.clip.seconds * float32(time.Second))
	_ = p.Play(h, p.clip.name, scene.Playback{Start: start, Fade: fade}) // it is prepared
}

// NextClip has the main pool play the clip after its present one, or none after the last. It returns
// the clip's name for a scene, and a line that says what plays.
func (st *Stage) NextClip() (name, text string, err error) {
	p, clips := st.pools[0], st.Models[0].Clips()
	if len(clips) == 0 {
		return st.Scene.Pools[0].Clip, "the model has no clips; try -scene herd", nil
	}
	next := 0
	if p.clip != (clip{}) {
		next = p.clip.number + 1
	}
	name, text = scenefile.NoClip, "no clip"
	if next < len(clips) {
		name, text = clipAt(p.Model(), next).name, fmt.Sprintf("clip %d: %s", next, cmp.Or(clips[next].Name, "unnamed"))
	}
	if err = p.setClip(name); err == nil {
		st.Scene, err = st.Scene.With(scenefile.Overrides{Clip: name})
	}
	return name, text, err
}
