package scene

import (
	"errors"
	"image"

	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/radiance"
)

// Environment is the surroundings that physical materials reflect, fixed in the world. It gives the
// light its directions and colours, and the scene's lights give it its brightness.
// Any number of pools can share one.
type Environment struct{ drawn gpu.Environment }

// NewEnvironment makes one from an equirectangular panorama in sRGB, whose top is +y and whose middle
// is -z. It needs no GL, and can run on any goroutine.
func NewEnvironment(panorama image.Image) (*Environment, error) {
	if panorama == nil || panorama.Bounds().Empty() {
		return nil, errors.New("scene: an environment needs a panorama with at least one pixel")
	}
	if size := panorama.Bounds().Size(); max(size.X, size.Y) > maxPanorama {
		return nil, errors.New("scene: the panorama is over the limit of 16384 pixels a side; scale it down")
	}
	return &Environment{gpu.Environment{Map: radiance.Panorama(panorama)}}, nil
}

const maxPanorama = 16384

// SetEnvironment sets what the pool's physical materials reflect; nil is the built-in studio. The strength
// starts at 1. Less dims it, and 0 turns it off, which leaves an even ambient light and the lights' highlights.
func (p *modelPool[T]) SetEnvironment(e *Environment, strength float32) {
	b := &p.batch
	next := &b.model.asset.cache.studio
	if e != nil {
		next = &e.drawn
	}
	if next != b.environment {
		b.model.asset.drawn.Leave(b.environment)
	}
	if b.environment, b.environmentStrength = next, 0; strength > 0 {
		b.environmentStrength = min(strength, 1e6)
	}
}
