package playback

import (
	"time"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// Pose is a blend of baked frames, for work on the CPU. It follows shaders/pose.glsl in package gpu.
type Pose struct {
	frames   [6][]math32.Vector4 // two for each layer
	shares   [6]float32
	count    int
	channels int // where their weights start in a frame
}

// Pose returns that of a track at a time. clips is as for [Frames].
func (l *Library) Pose(t *Track, f *Fade, clips []*Clip, now time.Duration) (p Pose) {
	const one = 1 << cull.FractionBits
	size, bones := l.Layout()
	p.channels = bones
	for _, layer := range t.Layers(f, now) {
		c := clips[layer.Clip]
		number := c.frameAt(layer.progress(now))
		ahead := float32(number%one) / one
		for k, share := range [...]float32{layer.Share * (1 - ahead), layer.Share * ahead} {
			if share > 0 {
				p.frames[p.count], p.shares[p.count] = c.data[(int(number/one)-c.first+k)*size:][:size], share
				p.count++
			}
		}
	}
	return p
}

func (p *Pose) vector(k int) (sum math32.Vector4) {
	for i, share := range p.shares[:p.count] {
		v := &p.frames[i][k]
		sum = math32.Vector4{X: sum.X + share*v.X, Y: sum.Y + share*v.Y, Z: sum.Z + share*v.Z, W: sum.W + share*v.W}
	}
	return sum
}

// bone returns the rows of a bone's matrix.
func (p *Pose) bone(b uint16) [3]math32.Vector4 {
	return [...]math32.Vector4{p.vector(3 * int(b)), p.vector(3*int(b) + 1), p.vector(3*int(b) + 2)}
}

func (p *Pose) weight(channel uint32) float32 {
	v := p.vector(p.channels + int(channel/4))
	return [...]float32{v.X, v.Y, v.Z, v.W}[channel%4]
}

func transformed(rows *[3]math32.Vector4, v math32.Vector3) math32.Vector3 {
	dot := func(r *math32.Vector4) float32 { return r.X*v.X + r.Y*v.Y + r.Z*v.Z + r.W }
	return math32.Vector3{X: dot(&rows[0]), Y: dot(&rows[1]), Z: dot(&rows[2])}
}

func (p *Pose) vertex(s *model.Skin, v uint32) (sum math32.Vector3) {
	position := s.Positions[v]
	for _, m := range s.MorphsOf(int(v)) {
		position.Add(m.Position.MultiplyScalar(p.weight(m.Channel)))
	}
	for k, weight := range s.Weights[v] {
		if weight > 0 {
			rows := p.bone(s.Bones[v][k])
			moved := transformed(&rows, position)
			sum.Add(moved.MultiplyScalar(float32(weight) / 0xffff))
		}
	}
	return sum
}
