package scene

import (
	"cmp"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/internal/graph"
)

// A caster's level may be wrong by this many texels for each pixel of its pool's detail. It is as
// far as the shader lifts a surface, so that none lies in the shadow of its own coarser self.
const shadowDetail = 1.5

// Shadows are those that pools and g3n's meshes cast on each other under one directional light. A shadow takes away
// that light and no other. Transparent parts cast none.
type Shadows struct {
	// Centre and Radius are the sphere of the world in which there are shadows.
	Centre math32.Vector3
	Radius float32

	sun     *light.Directional
	side    int
	depths  *gpu.ShadowMap
	batches []*batch // some may have closed, or been added to other shadows, since
	trees   shadowTrees
	gs      *gls.GLS // nil until the first Render
	work    gpu.Work

	view, projection, toClip math32.Matrix4
}

// NewShadows returns the shadows of sun within radius of the origin, in a map of side × side texels.
func NewShadows(sun *light.Directional, radius float32, side int) *Shadows {
	s := &Shadows{Radius: radius, sun: sun, side: side, depths: gpu.NewShadowMap(sun, side)}
	s.trees.init(s)
	return s
}

// Add has a node cast and receive shadows: a pool of any kind, a g3n mesh, or any other node, with
// all the meshes and pools that are under it at each Render. One of those that was added by itself
// stays as it was added. A mesh needs one of g3n's own materials, or Render returns an error.
func (s *Shadows) Add(n core.INode) { s.add(n, true) }

// AddReceiver is like Add for a node that casts no shadows, which is cheaper for a flat ground.
func (s *Shadows) AddReceiver(n core.INode) { s.add(n, false) }

func (s *Shadows) add(n core.INode, casts bool) {
	if p, is := n.(Drawable); is {
		s.trees.forget(p.asBatch())
		s.addBatch(p.asBatch(), casts)
	} else {
		s.trees.add(n, casts)
	}
}

func (s *Shadows) addBatch(b *batch, casts bool) {
	if b.shadowMap != nil || len(s.batches) == cap(s.batches) {
		s.batches = slices.DeleteFunc(s.batches, func(other *batch) bool { return other == b || s.lost(other) })
	}
	if !b.closed {
		b.receive(s.depths)
		b.casts, s.batches = casts && b.model.asset.opaque != 0, append(s.batches, b)
	}
}

// Remove undoes Add or AddReceiver, from the next Render on. A pool that is closed needs none.
func (s *Shadows) Remove(n core.INode) {
	if p, is := n.(Drawable); is && !s.lost(p.asBatch()) {
		p.asBatch().receive(nil)
	}
	s.trees.remove(func(tree shadowTree) bool { return tree.GetNode() == n.GetNode() })
}

func (s *Shadows) lost(b *batch) bool { return b.shadowMap != s.depths }

// DrawCalls returns the number that the last Render made.
func (s *Shadows) DrawCalls() int { return s.work.Calls }

// DrawnTriangles returns how many the last Render sent to GL.
func (s *Shadows) DrawnTriangles() int { return s.work.Triangles }

// Render draws the shadow map, of all that is visible in the sun's scene. Call it each frame, after
// moving the objects and before the scene is drawn by either renderer: it reads them for both.
func (s *Shadows) Render(gs *gls.GLS) error {
	if err := cmp.Or(graph.Check(), gpu.Load()); err != nil {
		return err
	}
	s.trees.undo()
	s.gs, s.work, s.batches = gs, gpu.Work{}, slices.DeleteFunc(s.batches, s.lost)
	sun, root := graph.World(&s.sun.Node)
	s.aim(math32.Vector3{X: sun[12], Y: sun[13], Z: sun[14]})

	defer s.depths.End()
	if err := s.depths.Begin(gs, s.toClip.MultiplyMatrices(&s.projection, &s.view), 2*s.Radius); err != nil {
		return err
	}
	refused := s.trees.render(root)
	for _, b := range s.batches {
		if b.casts && root != nil {
			work, err := b.cast(gs, root, viewpoint{&s.view, &s.projection, float32(s.side), float32(s.side), shadowDetail})
			if s.work.Add(work); err != nil {
				return err
			}
		}
	}
	return refused
}

// aim points an orthographic camera from the sun at the sphere.
func (s *Shadows) aim(toSun math32.Vector3) {
	up := math32.Vector3{Y: 1}
	if toSun.X == 0 && toSun.Z == 0 {
		up = math32.Vector3{Z: 1}
	}
	var shift math32.Matrix4
	s.view.Identity().LookAt(&toSun, &math32.Vector3{}, &up).Transpose()
	s.view.Multiply(shift.MakeTranslation(-s.Centre.X, -s.Centre.Y, -s.Centre.Z))
	r := s.Radius
	s.projection.MakeOrthographic(-r, r, r, -r, -4*r, 2*r) // deeper towards the sun, for casters above the sphere
}

// Close frees the GL objects, and leaves the pools and meshes without shadows.
func (s *Shadows) Close() {
	for _, b := range slices.DeleteFunc(s.batches, s.lost) {
		b.receive(nil)
	}
	s.batches = nil
	s.trees.close()
	s.depths.Free(s.gs)
}
