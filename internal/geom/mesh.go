package geom

import "github.com/g3n/engine/math32"

const trianglesPerLeaf = 4

// Mesh is a static tree over triangles, each known by its number in the index list. It takes about 25 bytes a triangle.
type Mesh struct {
	hierarchy
	positions []math32.Vector3
	indices   []uint32
	order     []int32 // the triangles, leaf by leaf
}

// NewMesh builds the tree. It keeps both slices, which must not change afterwards. There are three indices
// to a triangle, each within positions. Triangles with a NaN are left out.
func NewMesh(positions []math32.Vector3, indices []uint32) *Mesh {
	m := &Mesh{positions: positions, indices: indices}
	items := make([]item, 0, len(indices)/3)
	for i := range int32(len(indices) / 3) {
		if box := m.box(i); box.Valid() {
			items = append(items, item{box, i})
		}
	}
	m.nodes = make([]node, 0, len(items)*3/4)
	m.build(items, trianglesPerLeaf)
	m.order = make([]int32, len(items))
	for i := range items {
		m.order[i] = items[i].id
	}
	return m
}

// Triangle returns the corners of a triangle.
func (m *Mesh) Triangle(i int32) (a, b, c *math32.Vector3) {
	corners := m.indices[3*int(i):][:3]
	return &m.positions[corners[0]], &m.positions[corners[1]], &m.positions[corners[2]]
}

func (m *Mesh) box(i int32) Box {
	a, b, c := m.Triangle(i)
	box := Point(*a)
	box.Include(&Box{*b, *b})
	box.Include(&Box{*c, *c})
	return box
}

// AppendOverlapping appends the triangles whose boxes overlap box.
func (m *Mesh) AppendOverlapping(dst []int32, box Box) []int32 {
	m.overlap(&box, func(first, count int32) {
		for _, i := range m.order[first : first+count] {
			if own := m.box(i); own.Overlaps(&box) {
				dst = append(dst, i)
			}
		}
	})
	return dst
}

// Raycast returns the nearest triangle that r meets within limit, from either side.
func (m *Mesh) Raycast(r *Ray, limit float32) (triangle int32, distance float32, ok bool) {
	m.cast(r, limit, func(first, count int32, limit float32) float32 {
		for _, i := range m.order[first : first+count] {
			a, b, c := m.Triangle(i)
			if t, hit := r.Triangle(a, b, c, limit); hit {
				triangle, distance, ok, limit = i, t, true, t
			}
		}
		return limit
	})
	return triangle, distance, ok
}
