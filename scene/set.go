package scene

import (
	"errors"
	"time"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/workers"
	"github.com/respawn/respawn/spawner"
)

// SetOptions says what [NewPool] makes. The zero value is pooled nodes.
type SetOptions struct {
	Entities bool           // rows in flat arrays, in place of nodes
	Unpooled bool           // nodes that are built for each spawn, to measure what pooling buys
	Workers  workers.Runner // for all the pools; nil leaves each its default
}

// Set keeps the pools of a game together: under one node, in one registry, and on one clock.
type Set struct {
	Root  *core.Node
	Pools pool.Registry

	Shadows    *Shadows     // if you set them, Render draws them and Close closes them
	Background math32.Color // for Render

	opts    SetOptions
	clock   spawner.Clock
	blended []Transformer
	scenery []*EntityPool
}

// NewSet returns a set with no pools.
func NewSet(opts SetOptions) *Set { return &Set{Root: core.NewNode(), opts: opts} }

// Member is a [NodePool], an [EntityPool] or a [PrefabPool].
type Member interface {
	core.INode
	pool.Managed
	Transformer
}

// Add puts a pool that you have made into the set. [NewPool] adds its own.
func (s *Set) Add(name string, p Member) error {
	if p == nil {
		return errors.New("scene: the pool to add is nil")
	}
	if err := s.Pools.Add(name, p); err != nil {
		return err
	}
	s.Root.Add(p)
	s.blended = append(s.blended, p)
	return nil
}

// AddScenery shows one copy of a model, such as a level, at the origin. Its pool is not in the registry, so
// ReleaseAll leaves it standing. Add a ground last: what is drawn before it then spares its pixels.
func (s *Set) AddScenery(m *Model) (*EntityPool, error) {
	p, err := NewEntityPool(m, pool.Options{Size: 1})
	if err != nil {
		return nil, err
	}
	s.Root.Add(p)
	s.scenery = append(s.scenery, p)
	_, _, err = p.Spawn(Pose{})
	return p, err
}

// Advance calls step once for each [spawner.Step] that is due after a frame of that length, and has
// the pools drawn between the last two. To pause, leave it out. It is for step to update the pools.
func (s *Set) Advance(elapsed time.Duration, step func()) {
	for due := s.clock.Advance(elapsed); due > 0; due-- {
		if due == 1 {
			for _, p := range s.blended {
				p.Remember()
			}
		}
		step()
	}
	for _, p := range s.blended {
		p.SetBlend(s.clock.Blend())
	}
}

// Render draws a whole frame into the bound framebuffer, whose size is given in pixels: the shadows, the
// background, and all under Root. It sets the camera's aspect.
func (s *Set) Render(r *Renderer, cam *camera.Camera, width, height int) error {
	if s.Shadows != nil {
		if err := s.Shadows.Render(r.gs); err != nil {
			return err
		}
	}
	cam.SetAspect(float32(max(width, 1)) / float32(max(height, 1))) // a minimised window has no size
	r.gs.Viewport(0, 0, int32(width), int32(height))
	r.gs.ClearColor(s.Background.R, s.Background.G, s.Background.B, 1)
	r.gs.Clear(gls.COLOR_BUFFER_BIT | gls.DEPTH_BUFFER_BIT)
	return r.Render(s.Root, cam)
}

// Close closes the pools, the scenery and the shadows.
func (s *Set) Close() {
	s.Pools.Close()
	for _, p := range s.scenery {
		p.Close()
	}
	if s.Shadows != nil {
		s.Shadows.Close()
	}
	s.blended, s.scenery = nil, nil
}
