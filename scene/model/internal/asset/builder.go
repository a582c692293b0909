// Package asset gathers the meshes and materials that a format's reader finds into the parts of a model.
package asset

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/images"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/nodes"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/rig"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// Builder is the state of one read: where a format's reader finds files and images, and what it
// adds its meshes and warnings to.
type Builder struct {
	report.Log
	Files  *files.Finder
	Images *images.Loader
	Name   string  // of the model, in its folder
	Origin vec.Vec // what the meshes are measured from, once they are placed
	Nodes  nodes.Tree
	Rig    *rig.Builder // nil unless the file has a usable clip

	groups  []group // in the order of first use
	groupOf map[Material]int
}

// Part is a mesh and its material.
type Part struct {
	mesh.Mesh
	Material Material
	Skin     *rig.Skin // nil without a rig
}

// group is the instances that share a material.
type group struct {
	material  Material
	instances []mesh.Instance
	skin      *rig.Skin
}

// NewBuilder returns a builder for the model of the given name among f.
func NewBuilder(f *files.Finder, name string) *Builder {
	b := &Builder{Files: f, Name: name, groupOf: map[Material]int{}}
	b.Images = images.NewLoader(f, &b.Log)
	return b
}

// Add places a part in the model. It may be added many times.
func (b *Builder) Add(p *Part, transform vec.Affine) {
	i, ok := b.groupOf[p.Material]
	if !ok {
		i, b.groupOf[p.Material] = len(b.groups), len(b.groups)
		b.groups = append(b.groups, group{material: p.Material})
	}
	b.groups[i].instances = append(b.groups[i].instances, mesh.Instance{Mesh: &p.Mesh, Transform: transform})
}

// SkinOf returns the skin of all that has been added with a material, for the caller to keep in step.
func (b *Builder) SkinOf(m Material) *rig.Skin {
	g := &b.groups[b.groupOf[m]]
	if g.skin == nil {
		g.skin = &rig.Skin{}
	}
	return g.skin
}

// LeaveStill warns that the model has no rig.
func (b *Builder) LeaveStill(why error) {
	b.IgnoreAndWarn("animations", "the model stands still, as its animation cannot be used: %v", why)
}

// Merge returns one part for each distinct material.
func (b *Builder) Merge() []Part {
	parts := make([]Part, len(b.groups))
	for i, g := range b.groups {
		parts[i] = Part{mesh.Merge(g.instances), g.material, g.skin}
	}
	if b.Rig != nil {
		b.tuckIn(parts)
	}
	return parts
}

// tuckIn moves the meshes that are a point until a clip reveals them into the bounds of the others.
func (b *Builder) tuckIn(parts []Part) {
	var hidden [][]math32.Vector3
	bounds := vec.EmptyBox()
	for i, g := range b.groups {
		rest := parts[i].Positions
		for _, instance := range g.instances {
			positions := rest[:len(instance.Mesh.Positions)]
			if rest = rest[len(positions):]; instance.Transform.Collapses() {
				hidden = append(hidden, positions)
				continue
			}
			for _, p := range positions {
				bounds.Add(vec.Widen(p))
			}
		}
	}
	if bounds == vec.EmptyBox() {
		return
	}
	for _, positions := range hidden {
		for i, p := range positions {
			positions[i] = bounds.Nearest(vec.Widen(p)).Narrow()
		}
	}
}

// NewPart gives a mesh its material. It leaves out textures that the mesh has no coordinates for,
// coordinates that no texture needs, and vertex colours that change nothing.
func (b *Builder) NewPart(m *mesh.Mesh, s *Surface) *Part {
	p := &Part{Mesh: *m, Material: s.Material}
	first, second := false, false
	for _, t := range p.Material.textures() {
		switch {
		case t.Image == nil:
		case t.SecondUVs && p.SecondUVs != nil:
			second = true
		case !t.SecondUVs && p.UVs != nil:
			first = true
		default:
			b.Warn("a textured mesh has no texture coordinates, so it is drawn without the texture")
			if *t = (Texture{}); t == &p.Material.EmissiveTexture {
				p.Material.Emissive = math32.Color{}
			}
		}
	}
	if !first {
		p.UVs = nil
	}
	if !second {
		p.SecondUVs = nil
	}
	if p.Material.Physical.NormalTexture.Image == nil {
		p.Tangents = nil
	}
	for i, uv := range p.SecondUVs {
		p.SecondUVs[i] = s.SecondUV.apply(float64(uv.X), float64(uv.Y))
	}
	if !slices.ContainsFunc(p.Colors, func(c [4]uint8) bool { return c != rgb.White() }) {
		p.Colors = nil
	}
	for i, uv := range p.UVs {
		p.UVs[i] = s.UV.apply(float64(uv.X), float64(uv.Y))
	}
	return p
}

// FaceParts turns the polygons of an OBJ, STL or PLY file into a part for each surface that is used.
func (b *Builder) FaceParts(f *mesh.Faces, polygons *mesh.Mesh, surfaces []Surface) ([]*Part, error) {
	meshes, closed, err := f.Meshes(polygons, len(surfaces))
	if err != nil {
		return nil, err
	}
	b.Origin = f.Origin
	// These formats have no notion of a back face, and the tools that write them draw both sides.
	doubleSided := !closed || slices.ContainsFunc(surfaces, func(s Surface) bool { return s.Alpha == AlphaMask })
	var parts []*Part
	for i, m := range meshes {
		if m == nil {
			continue
		}
		p := b.NewPart(m, &surfaces[i])
		p.Material.DoubleSided = doubleSided
		if p.Material.Texture.Image != nil { // a scanner writes its colours both ways, and their product is too dark
			b.IgnoreIf(rgb.Varies(p.Colors), "vertex colours under a texture")
			p.Colors = nil
		}
		parts = append(parts, p)
	}
	return parts, nil
}

// AddFaces adds the parts that FaceParts gives, as they stand.
func (b *Builder) AddFaces(f *mesh.Faces, polygons *mesh.Mesh, surfaces []Surface) error {
	parts, err := b.FaceParts(f, polygons, surfaces)
	for _, p := range parts {
		b.Add(p, vec.Identity())
	}
	return err
}
