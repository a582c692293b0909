package gpu

import (
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
)

// Sprite says how to draw a part that is one rectangle facing the camera. Its texture's colours are
// multiplied by their alpha. The zero value is no sprite.
type Sprite struct {
	Columns, Rows int // of its atlas
	Additive      bool
}

// Frames returns the number in its atlas, which is 0 for no sprite.
func (s Sprite) Frames() int { return s.Columns * s.Rows }

// makeSprite changes the surface of an unlit, transparent part.
func (s *surface) makeSprite(sprite Sprite) {
	s.SetShader(spriteShader)
	s.values.specular = math32.Color{R: float32(sprite.Columns), G: float32(sprite.Rows), B: 1}
	if sprite.Additive {
		s.values.specular.B = 0
	}
}

// setUpSprite follows the surface's own set-up.
func (m *Model) setUpSprite(gs *gls.GLS, p *Placement) {
	gs.BlendFunc(gls.ONE, gls.ONE_MINUS_SRC_ALPHA)
	gs.UniformMatrix4fv(m.projection.Location(gs), 1, false, &p.projection[0])
}
