// Package trimesh holds the mesh that the simplifier works on.
package trimesh

// Mesh is triangles of any materials that lie in a sphere of diameter 1 round the origin.
// Meshes share slices, so whoever changes one copies it first.
type Mesh struct {
	Points    []Vec
	Vertices  []Vertex
	Triangles []Triangle
	Materials []Material
}

// Triangle is three vertices of one material.
type Triangle [3]uint32

// Vertex is a point with the attributes that it has on one side of any seams that meet there.
type Vertex struct {
	Point, Material  uint32
	Normal           Vec // zero in a faceted material, until [Mesh.WithNormals]
	U, V             float32
	SecondU, SecondV float32
	Color, Finish    [4]uint8
}

// Material is what the renderer knows of a surface.
type Material struct {
	Color                    Color
	Emissive, Specular       Vec
	Texture, EmissiveTexture *Texture
	Shininess, Cutoff        float32
	Physical                 Physical

	Masked, Blended    bool
	Unlit, DoubleSided bool
	Faceted            bool // each triangle is lit by its own normal
	SecondUVs          bool // the vertices' second coordinates count
	Painted            bool // the vertices' colours count
}

// Textured reports whether the vertices' UVs count.
func (m Material) Textured() bool {
	return m.Texture != nil || m.EmissiveTexture != nil || m.Physical.Mapped()
}

// Corners returns the points of a triangle.
func (m *Mesh) Corners(t Triangle) [3]uint32 {
	return [3]uint32{m.Vertices[t[0]].Point, m.Vertices[t[1]].Point, m.Vertices[t[2]].Point}
}

// Cross returns the normal of a triangle at twice the length of its area.
func (m *Mesh) Cross(t Triangle) Vec {
	a := m.Points[m.Vertices[t[0]].Point]
	return m.Points[m.Vertices[t[1]].Point].Sub(a).Cross(m.Points[m.Vertices[t[2]].Point].Sub(a))
}

// MaterialOf returns the material of a triangle.
func (m *Mesh) MaterialOf(t Triangle) *Material { return &m.Materials[m.Vertices[t[0]].Material] }
