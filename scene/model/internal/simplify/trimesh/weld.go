package trimesh

import (
	"context"
	"math"
)

// Weld joins equal points and equal vertices, and drops the triangles that are left with two corners.
// It works in place.
func (m *Mesh) Weld(ctx context.Context) {
	var points, vertices []uint32
	m.Points, points = distinct(ctx, m.Points, hashVec)
	for i := range Count(ctx, len(m.Vertices)) {
		m.Vertices[i].Point = points[m.Vertices[i].Point]
	}
	m.Vertices, vertices = distinct(ctx, m.Vertices, func(v Vertex) uint64 {
		color := uint32(v.Color[0]) | uint32(v.Color[1])<<8 | uint32(v.Color[2])<<16 | uint32(v.Color[3])<<24
		return mix(mix(mix(hashVec(v.Normal), v.Point, v.Material), math.Float32bits(v.U), math.Float32bits(v.V)), color, 0)
	})
	kept := m.Triangles[:0]
	for i := range Count(ctx, len(m.Triangles)) {
		t := m.Triangles[i]
		t = Triangle{vertices[t[0]], vertices[t[1]], vertices[t[2]]}
		if c := m.Corners(t); c[0] != c[1] && c[1] != c[2] && c[2] != c[0] {
			kept = append(kept, t)
		}
	}
	m.Triangles = kept
}

// distinct moves the first of each value to the front, and returns where each item's value now is.
// Its table is several times faster than a map, and a fifth of the size.
func distinct[T comparable](ctx context.Context, items []T, hash func(T) uint64) (firsts []T, places []uint32) {
	table := make([]uint32, 2*len(items)+1) // a place plus 1
	firsts, places = items[:0], make([]uint32, len(items))
	for i := range Count(ctx, len(items)) {
		item := items[i]
		slot := int(hash(item) >> 32 * uint64(len(table)) >> 32)
		for table[slot] != 0 && firsts[table[slot]-1] != item {
			if slot++; slot == len(table) {
				slot = 0
			}
		}
		if table[slot] == 0 {
			firsts = append(firsts, item)
			table[slot] = uint32(len(firsts))
		}
		places[i] = table[slot] - 1
	}
	return firsts, places
}

func hashVec(v Vec) uint64 {
	v = v.Add(Vec{}) // -0 equals 0, so it must hash as 0
	return mix(mix(0, math.Float32bits(v.X), math.Float32bits(v.Y)), math.Float32bits(v.Z), 0)
}

func mix(hash uint64, a, b uint32) uint64 {
	hash = (hash ^ uint64(a) ^ uint64(b)<<32) * 0x9e3779b97f4a7c15
	return (hash ^ hash>>32) * 0xd6e8feb86659fd93
}
