package gpu

import (
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
)

// maxShared is the most vertices for which sharing corners adds no noticeable time to a load.
const maxShared = 1 << 17

// faceted reports whether every triangle has one normal, on its front.
func faceted(data model.Part) bool {
	for i := 0; i < len(data.Indices); i += 3 {
		a, b, c := data.Indices[i], data.Indices[i+1], data.Indices[i+2]
		n, ab, ac := data.Normals[a], data.Positions[b], data.Positions[c]
		front := ab.Sub(&data.Positions[a]).Cross(ac.Sub(&data.Positions[a]))
		if data.Normals[b] != n || data.Normals[c] != n || front.Dot(&n) < 0 {
			return false
		}
	}
	return true
}

// shareCorners lets the faces of a faceted part share their vertices, so that a cube has about 8
// instead of 24. GL takes a flat value from a triangle's last vertex, so only that one needs the
// face's normal, and the other two can be any that lie in the right places.
func shareCorners(in model.Part) model.Part {
	type corner struct {
		position math32.Vector3
		uv       math32.Vector2
		color    [4]uint8

		bound          math32.Vector3
		bones, weights [4]uint16
		morphed        int // the vertex itself if morphs move it, as no other need move alike
	}
	out := model.Part{Material: in.Material, Indices: make([]uint32, 0, len(in.Indices))}
	skin := in.Skin
	if skin != nil {
		if out.Skin = new(model.Skin); skin.MorphStarts != nil {
			out.Skin.MorphStarts = []uint32{0}
		}
	}
	add := func(from uint32) uint32 {
		out.Positions, out.Normals = append(out.Positions, in.Positions[from]), append(out.Normals, in.Normals[from])
		if in.UVs != nil {
			out.UVs = append(out.UVs, in.UVs[from])
		}
		if in.Colors != nil {
			out.Colors = append(out.Colors, in.Colors[from])
		}
		if skin != nil {
			appendSkin(out.Skin, skin, from)
		}
		return uint32(len(out.Positions) - 1)
	}

	shared, seen := make([]uint32, len(in.Positions)), map[corner]uint32{}
	for v := range shared {
		c := corner{position: in.Positions[v]}
		if in.UVs != nil {
			c.uv = in.UVs[v]
		}
		if in.Colors != nil {
			c.color = in.Colors[v]
		}
		if skin != nil {
			c.bound, c.bones, c.weights = skin.Positions[v], skin.Bones[v], skin.Weights[v]
			if len(skin.MorphsOf(v)) > 0 {
				c.morphed = v + 1
			}
		}
		if _, known := seen[c]; !known {
			seen[c] = add(uint32(v))
		}
		shared[v] = seen[c]
	}

	uses := make([]int, len(in.Positions)) // a vertex that several triangles of a face use can end them all
	for _, v := range in.Indices {
		uses[v]++
	}
	taken := make([]bool, len(out.Positions)) // its normal is some face's
	carrier := map[uint32]uint32{}            // for a vertex of in, the one of out that has its normal
	for i := 0; i < len(in.Indices); i += 3 {
		triangle := in.Indices[i : i+3]
		last, best := 0, -1
		for k, v := range triangle {
			score := 2 * uses[v]
			if _, carried := carrier[v]; carried {
				score = len(in.Indices) * 2
			} else if !taken[shared[v]] {
				score++
			}
			if score > best {
				last, best = k, score
			}
		}
		v := triangle[last]
		if _, carried := carrier[v]; !carried {
			if taken[shared[v]] {
				carrier[v] = add(v)
			} else {
				carrier[v], taken[shared[v]], out.Normals[shared[v]] = shared[v], true, in.Normals[v]
				if skin != nil {
					out.Skin.Normals[shared[v]] = skin.Normals[v]
				}
			}
		}
		out.Indices = append(out.Indices, shared[triangle[(last+1)%3]], shared[triangle[(last+2)%3]], carrier[v])
	}
	return out
}

// appendSkin adds vertex v of a skin that has no tangents to another.
func appendSkin(to, from *model.Skin, v uint32) {
	to.Positions, to.Normals = append(to.Positions, from.Positions[v]), append(to.Normals, from.Normals[v])
	to.Bones, to.Weights = append(to.Bones, from.Bones[v]), append(to.Weights, from.Weights[v])
	if from.MorphStarts != nil {
		to.Morphs = append(to.Morphs, from.MorphsOf(int(v))...)
		to.MorphStarts = append(to.MorphStarts, uint32(len(to.Morphs)))
	}
}
