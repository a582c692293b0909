package gpu

import (
	"cmp"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// Model is the meshes of all levels of a model, by material. Levels share a material where they
// can, so that each costs a renderer one set-up.
type Model struct {
	materials      []*surface
	disguises      []*disguise // one for each
	meshes, levels int
	environments   []*Environment // in which it has been drawn
	sprite         bool
	projection     gls.Uniform // of a sprite
	frames         frames
	poseUniforms   [len(poseUniforms)]gls.Uniform

	// Here because what GL is given the address of escapes to the heap.
	one      cull.Object
	viewport [4]int32
}

// Work counts what was drawn.
type Work struct{ Calls, Triangles int }

// Add counts more.
func (w *Work) Add(more Work) { w.Calls, w.Triangles = w.Calls+more.Calls, w.Triangles+more.Triangles }

// NewModel takes the parts of each level, the full mesh first. images says what to draw for each of
// their pictures, and takes its place in the parts. clips is used only if the model is posed.
func NewModel(levels [][]Part, clips Clips, images func(*model.Image) *Image) *Model {
	m := &Model{levels: len(levels), frames: frames{source: clips}}
	for k, name := range poseUniforms {
		m.poseUniforms[k].Init(name)
	}
	m.projection.Init("Projection")
	type shared struct {
		surfaceKey
		morphs bool
	}
	known := map[shared]*surface{}
	for level, parts := range levels {
		for k := range parts {
			p := &parts[k]
			for _, slot := range textureSlots {
				if t := slot.of(&p.Material); t.Image != nil {
					t.Image = images(t.Image).Image // or an equal copy would stay in memory
				}
			}
			key := shared{keyOf(p), p.hasMorphs()}
			s := known[key]
			if s == nil || s.levels[level] != nil {
				s = newSurface(p, images)
				s.define(morphsDefine, key.morphs)
				if m.sprite = p.Sprite.Frames() > 0; m.sprite {
					s.makeSprite(p.Sprite)
				}
				known[key], m.materials = s, append(m.materials, s)
			}
			s.levels[level] = &mesh{Part: *p, id: m.meshes}
			s.meshes = append(s.meshes, s.levels[level])
			m.meshes++
		}
	}
	for _, s := range m.materials {
		other := &disguise{s, s.Material}
		other.seen.SetTransparent(!s.Transparent())
		m.disguises = append(m.disguises, other)
	}
	return m
}

// Materials returns the materials. A renderer sets one up, and then the Draw methods take its index.
// opaque and transparent are the same ones, as a renderer would take them if they were all so.
func (m *Model) Materials() (all, opaque, transparent []material.IMaterial) {
	for k, s := range m.materials {
		if all = append(all, s); s.Transparent() {
			opaque, transparent = append(opaque, m.disguises[k]), append(transparent, s)
		} else {
			opaque, transparent = append(opaque, s), append(transparent, m.disguises[k])
		}
	}
	return all, opaque, transparent
}

// A disguise has a renderer draw a surface among the opaque ones if it is transparent, or the other way round.
type disguise struct {
	*surface
	seen material.Material
}

func (d *disguise) GetMaterial() *material.Material { return &d.seen }

// Uses reports whether a level has a part of material k.
func (m *Model) Uses(level uint8, k int) bool { return m.materials[k].levels[level] != nil }

// Begin readies the bound program for the other Draw methods. Its uniform
// "Placement" is at location. End has to follow.
func (m *Model) Begin(gs *gls.GLS, p *Placement, location int32) {
	if p.Upload(gs, location); p.Posed {
		m.pose(gs)
	}
	if m.sprite {
		m.setUpSprite(gs, p)
	}
}

// End leaves GL fit for the empty draw that g3n adds.
func (m *Model) End(gs *gls.GLS, k int) { m.materials[k].restore(gs) }

// Prepare uploads all the meshes of material k, so that the first use of a level uploads nothing. It leaves a
// vertex array bound, which the empty draw that g3n adds needs.
func (m *Model) Prepare(gs *gls.GLS, k int, p *Placement, instances *Instances) {
	s := m.materials[k]
	if instances.knows(s.meshes[0], p.Features) {
		gl.BindVertexArray(instances.arrays[s.meshes[0].id].name)
		return
	}
	for _, mesh := range s.meshes {
		// The lists of levels start at changing rows. Mesa builds its shaders anew for a vertex
		// array that has changed a few times, so have that happen before they are first built.
		for first := int32(0); first == 0 || first < 4 && m.levels > 1; first++ {
			instances.bind(gs, mesh, p.Features, first%2)
			mesh.draw(gs, 0, false)
		}
	}
}

// Draw draws the mesh of material k for a list that is in instances.
func (m *Model) Draw(gs *gls.GLS, k int, p *Placement, instances *Instances, l cull.List) Work {
	s := m.materials[k]
	mesh := s.levels[l.Level()]
	if mesh == nil {
		return Work{}
	}
	if l.Faded() {
		s.fade(gs)
	}
	instances.bind(gs, mesh, p.Features, l.First)
	p.showLevel(gs, l.Level())
	return mesh.draw(gs, l.Count, l.Mirrored() != p.mirrored)
}

// DrawOne is like Draw for one object. blend has its opacity count, as it does not for a shadow.
func (m *Model) DrawOne(gs *gls.GLS, k int, p *Placement, level uint8, o cull.Object, blend bool) Work {
	s := m.materials[k]
	if s.meshes[0].single == [2]uint32{} { // all at once, so that the first use of a level uploads nothing
		for _, mesh := range s.meshes {
			mesh.bindSingle(gs, p.Posed)
		}
	}
	mesh := s.levels[level]
	cmp.Or(mesh, s.meshes[0]).bindSingle(gs, p.Posed)
	if mesh == nil || o.Scale == (math32.Vector3{}) {
		return Work{}
	}
	if m.one = o; blend && o.Transparency > 0 {
		s.fade(gs)
	}
	p.showLevel(gs, level)
	for k, a := range instanceLayout {
		a.hold(firstInstanceLocation+uint32(k), unsafe.Add(unsafe.Pointer(&m.one.Row), a.offset))
	}
	extraLayout.hold(extraLocation, unsafe.Pointer(&m.one.Extra))
	return mesh.draw(gs, 1, p.mirrored)
}

// fade has an opaque surface blended. It still writes its depth, so that an object hides its own far side.
func (s *surface) fade(gs *gls.GLS) {
	if !s.Transparent() {
		gs.Enable(gls.BLEND)
		gs.BlendEquation(gls.FUNC_ADD)
		gs.BlendFunc(gls.SRC_ALPHA, gls.ONE_MINUS_SRC_ALPHA)
	}
}

func (m *mesh) draw(gs *gls.GLS, instances int32, mirrored bool) Work {
	if mirrored {
		gs.FrontFace(gls.CW)
	} else {
		gs.FrontFace(gls.CCW)
	}
	if m.morphs.texture != 0 {
		m.morphs.bind(gs, morphsUnit)
	}
	gl.DrawElementsInstanced(gl.TRIANGLES, int32(len(m.Indices)), gl.UNSIGNED_INT, nil, instances)
	return Work{1, int(instances) * len(m.Indices) / 3}
}

// Viewport returns the size of the picture that is being drawn, in pixels.
func (m *Model) Viewport() (width, height float32) {
	gl.GetIntegerv(gl.VIEWPORT, &m.viewport[0]) // g3n's own note of it is empty until it is set
	return float32(m.viewport[2]), float32(m.viewport[3])
}

// Free deletes the model's GL objects. It is uploaded again if it is drawn again.
func (m *Model) Free() {
	m.frames.free()
	for len(m.environments) > 0 {
		m.Leave(m.environments[0])
	}
	for _, s := range m.materials {
		for _, mesh := range s.meshes {
			mesh.free()
		}
		for k := range s.textures {
			s.textures[k].free()
		}
	}
}
