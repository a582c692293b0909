package playback

import (
	"math"
	"time"

	"github.com/respawn/respawn/scene/internal/cull"
)

// Track is one object's way through one clip. The zero value is at rest.
type Track struct {
	began  time.Duration // on the pool's clock
	offset float32       // the laps of the clip that lay behind it then
	rate   float32       // laps a nanosecond
	fade   float32       // nanoseconds for which a [Fade] counts
	Clip   ID
	Once   bool
	// Release has the life end when the track has finished.
	Release bool
}

// Start returns a track that is some seconds into a clip now.
func Start(c *Clip, now time.Duration, seconds, speed float64, once bool) Track {
	t := Track{began: now, Clip: c.ID, Once: once}
	switch {
	case c.Seconds == 0:
		t.offset = 1
	case once && seconds == 0 && speed < 0:
		t.set(c, now, 1, speed)
	default:
		t.set(c, now, seconds/float64(c.Seconds), speed)
	}
	return t
}

// SetSpeed changes the speed from now on.
func (t *Track) SetSpeed(c *Clip, now time.Duration, speed float64) {
	if c.Seconds > 0 {
		t.set(c, now, t.laps(now), speed)
	}
}

// set keeps the time at which the track began, so that it can be drawn a little before now.
func (t *Track) set(c *Clip, now time.Duration, laps, speed float64) {
	if float64(now-t.began) > float64(t.fade)+float64(time.Minute) { // before the offset outgrows a float32
		t.began, t.fade = now-time.Second, 0
	}
	t.rate = float32(speed / (float64(c.Seconds) * float64(time.Second)))
	if t.Once {
		laps = min(max(laps, 0), 1)
	}
	if laps -= float64(now-t.began) * float64(t.rate); !t.Once {
		laps -= math.Floor(laps)
	}
	t.offset = float32(laps)
}

func (t *Track) laps(now time.Duration) float64 {
	return float64(t.offset) + float64(max(now-t.began, 0))*float64(t.rate)
}

// progress wraps round by overflowing.
func (t *Track) progress(now time.Duration) uint32 {
	progress := t.laps(now) * (1 << 32)
	if t.Once {
		progress = min(max(progress, 0), math.MaxUint32)
	}
	return uint32(int64(progress))
}

// Seconds returns how far into its clip the track is.
func (t *Track) Seconds(c *Clip, now time.Duration) float64 {
	return float64(t.progress(now)) / math.MaxUint32 * float64(c.Seconds)
}

// Finished reports whether a track that plays once has come to the end towards which it runs.
func (t *Track) Finished(now time.Duration) bool {
	const rounding = 1e-6
	if t.rate < 0 {
		return t.Once && t.laps(now) <= rounding
	}
	return t.Once && t.laps(now) >= 1-rounding
}

// Fade is the tracks that an object fades from. They play on meanwhile.
type Fade struct {
	from  [2]Track
	older float32 // the second one's share of the two
}

// Layer is a track and its share of a pose.
type Layer struct {
	*Track
	Share float32
}

// Layers returns what the pose is a blend of. The shares sum to 1, and the first is the track itself.
func (t *Track) Layers(f *Fade, now time.Duration) [3]Layer {
	left := float32(0)
	if t.fading(now) {
		left = 1 - float32(max(now-t.began, 0))/t.fade
	}
	return [3]Layer{{t, 1 - left}, {&f.from[0], left * (1 - f.older)}, {&f.from[1], left * f.older}}
}

func (t *Track) fading(now time.Duration) bool { return float32(max(now-t.began, 0)) < t.fade }

// FadeTo replaces the track with one that has just started. If it is itself a blend of three, the
// weakest of them is dropped.
func (t *Track) FadeTo(next Track, f *Fade, over time.Duration) {
	if over > 0 {
		l := t.Layers(f, next.began)
		for _, k := range [...]int{1, 0, 1} {
			if l[k].Share < l[k+1].Share {
				l[k], l[k+1] = l[k+1], l[k]
			}
		}
		*f = Fade{[2]Track{*l[0].Track, *l[1].Track}, l[1].Share / (l[0].Share + l[1].Share)}
		next.fade = float32(over)
	}
	*t = next
}

// Frames sets out to the frames that pose some objects. clips has all that they play, by their IDs.
func Frames(out []cull.Extra, tracks []Track, fades []Fade, clips []*Clip, now time.Duration) {
	out, fades = out[:len(tracks)], fades[:len(tracks)]
	for i := range tracks {
		t, extra := &tracks[i], &out[i]
		*extra = cull.Extra{}
		extra.Frames[0] = clips[t.Clip].frameAt(t.progress(now))
		if t.fade == 0 || !t.fading(now) {
			continue
		}
		layers := t.Layers(&fades[i], now)
		for k, l := range layers[1:] {
			extra.Frames[1+k], extra.Shares[k] = clips[l.Clip].frameAt(l.progress(now)), uint8(l.Share*math.MaxUint8+0.499)
		}
	}
}
