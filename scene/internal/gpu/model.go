package gpu

import (
	"cmp"
	"unsafe"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/respawn/respawn/scene/internal/cull"
	"github.com/respawn/respawn/scene/model"
)

// Model is the meshes of all levels of a model, by material. Levels share a material where they
// can, so that each costs a renderer one set-up.
type Model struct {
	materials      []*surface
	meshes, levels int
	environments   []*Environment // in which it has been drawn
	frames         frames
	poseUniforms   [len(poseUniforms)]gls.Uniform

	// Here because what GL is given the address of escapes to the heap.
	one      cull.Row
	phase    cull.Phase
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
	m.one.Rotation.W = 1
	m.one.Scale.Set(1, 1, 1)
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
				known[key], m.materials = s, append(m.materials, s)
			}
			s.levels[level] = &mesh{Part: *p, id: m.meshes}
			s.meshes = append(s.meshes, s.levels[level])
			m.meshes++
		}
	}
	return m
}

// Materials returns the materials. A renderer sets one up, and then the Draw methods take its index.
func (m *Model) Materials() (all []material.IMaterial) {
	for _, s := range m.materials {
		all = append(all, s)
	}
	return all
}

// Draw draws the meshes of material k for the lists that are in instances. The placement has
// been uploaded. It always leaves a vertex array bound, which the empty draw that g3n adds needs.
func (m *Model) Draw(gs *gls.GLS, k int, p *Placement, instances *Instances, lists []cull.List) (w Work) {
	s := m.materials[k]
	defer s.restore(gs)
	if !instances.knows(s.meshes[0], p.Posed) { // all at once, so that the first use of a level uploads nothing
		for _, mesh := range s.meshes {
			// The lists of levels start at changing rows. Mesa builds its shaders anew for a vertex
			// array that has changed a few times, so have that happen before they are first built.
			for first := int32(0); first == 0 || first < 4 && m.levels > 1; first++ {
				instances.bind(gs, mesh, p.Posed, first%2)
				mesh.draw(gs, 0, false)
			}
		}
	}
	for _, l := range lists {
		if mesh := s.levels[l.Level]; mesh != nil {
			instances.bind(gs, mesh, p.Posed, l.First)
			p.showLevel(gs, l.Level)
			w.Add(mesh.draw(gs, l.Count, l.Mirrored != p.mirrored))
		}
	}
	if w.Calls == 0 {
		instances.bind(gs, s.meshes[0], p.Posed, 0)
	}
	return w
}

// DrawOne is like Draw for one object, at the origin of the placement.
func (m *Model) DrawOne(gs *gls.GLS, k int, p *Placement, level uint8, style cull.Style) Work {
	s := m.materials[k]
	defer s.restore(gs)
	if s.meshes[0].single == [2]uint32{} { // all at once, so that the first use of a level uploads nothing
		for _, mesh := range s.meshes {
			mesh.bindSingle(gs, p.Posed)
		}
	}
	mesh := s.levels[level]
	cmp.Or(mesh, s.meshes[0]).bindSingle(gs, p.Posed)
	if mesh == nil {
		return Work{}
	}
	m.one.Color, m.phase = style.Color, style.Phase
	p.showLevel(gs, level)
	for k, a := range instanceLayout {
		a.hold(firstInstanceLocation+uint32(k), unsafe.Add(unsafe.Pointer(&m.one), a.offset))
	}
	phaseLayout.hold(phaseLocation, unsafe.Pointer(&m.phase))
	return mesh.draw(gs, 1, p.mirrored)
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
