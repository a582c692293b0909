package scenefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// A Clip is the one that the objects of a pool loop. The zero value is none.
type Clip struct {
	Name    string // by which the pool finds it
	Number  int
	Seconds float32
}

// ChooseClip takes a clip as a scene names it.
func ChooseClip(m *scene.Model, name string) (c Clip, err error) {
	clips := m.Clips()
	switch {
	case name == NoClip || name == "" && len(clips) == 0:
		return c, nil
	case name == "":
		c.Number = defaultClip(clips)
	default:
		if c.Number, err = m.FindClip(name); err != nil {
			return c, err
		}
	}
	return ClipAt(m, c.Number), nil
}

// ClipAt goes by the clip's name, unless that is missing or stands for another.
func ClipAt(m *scene.Model, number int) Clip {
	c := m.Clips()[number]
	if found, err := m.FindClip(c.Name); err != nil || found != number || c.Name == "" || c.Name == NoClip {
		c.Name = strconv.Itoa(number)
	}
	return Clip{c.Name, number, c.Seconds}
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
