package playback

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/scene/model"
)

const clusterTriangles = 64

// Mesh is skinned triangles, in clusters that a ray can rule out without posing them.
type Mesh struct{ clusters []cluster }

// A posed vertex is a mean of the places that its bones give it. So a box round the posed
// boxes of a cluster's bones holds the cluster.
type cluster struct {
	skin      *model.Skin
	triangles [][3]uint32
	boxes     []boneBox // round the vertices that each bone moves
	morphs    []channelReach
}

type boneBox struct {
	bone uint16
	geom.Box
}

type channelReach struct {
	channel  uint32
	farthest float32 // that it moves a vertex, at a weight of 1
}

// Add adds a part, whose skin it keeps.
func (m *Mesh) Add(p *model.Part) {
	byBone := map[uint16]int{} // the cluster that is being filled
	for corners := range slices.Chunk(p.Indices, 3) {
		strongest := p.Skin.Bones[corners[0]][0]
		k, open := byBone[strongest]
		if !open || len(m.clusters[k].triangles) == clusterTriangles {
			k, byBone[strongest] = len(m.clusters), len(m.clusters)
			m.clusters = append(m.clusters, cluster{skin: p.Skin})
		}
		m.clusters[k].add([3]uint32(corners))
	}
}

func (c *cluster) add(triangle [3]uint32) {
	c.triangles = append(c.triangles, triangle)
	for _, v := range triangle {
		for k, bone := range c.skin.Bones[v] {
			if c.skin.Weights[v][k] == 0 {
				break
			}
			i := slices.IndexFunc(c.boxes, func(b boneBox) bool { return b.bone == bone })
			if i < 0 {
				i, c.boxes = len(c.boxes), append(c.boxes, boneBox{bone, geom.Empty()})
			}
			c.boxes[i].Include(new(geom.Point(c.skin.Positions[v])))
		}
		for _, m := range c.skin.MorphsOf(int(v)) {
			i := slices.IndexFunc(c.morphs, func(r channelReach) bool { return r.channel == m.Channel })
			if i < 0 {
				i, c.morphs = len(c.morphs), append(c.morphs, channelReach{channel: m.Channel})
			}
			c.morphs[i].farthest = max(c.morphs[i].farthest, m.Position.Length())
		}
	}
}

func (c *cluster) bounds(p *Pose) geom.Box {
	all, morphed := geom.Empty(), float32(0)
	for _, m := range c.morphs {
		morphed += m.farthest * math32.Abs(p.weight(m.channel))
	}
	for _, b := range c.boxes {
		box, rows := b.Grown(morphed), p.bone(b.bone)
		centre := transformed(&rows, *box.Min.Clone().Add(&box.Max).MultiplyScalar(0.5))
		for k, r := range rows {
			rows[k] = math32.Vector4{X: math32.Abs(r.X), Y: math32.Abs(r.Y), Z: math32.Abs(r.Z)}
		}
		half := transformed(&rows, *box.Max.Sub(&box.Min).MultiplyScalar(0.501)) // a little more, for rounding
		all.Include(&geom.Box{Min: *centre.Clone().Sub(&half), Max: *centre.Add(&half)})
	}
	return all
}

// Raycast returns the nearest posed triangle that a ray meets within limit.
func (m *Mesh) Raycast(p *Pose, ray *geom.Ray, limit float32) (distance float32, corners [3]math32.Vector3, ok bool) {
	for k := range m.clusters {
		c := &m.clusters[k]
		if _, near := ray.Box(new(c.bounds(p)), limit); !near {
			continue
		}
		for _, t := range c.triangles {
			posed := [...]math32.Vector3{p.vertex(c.skin, t[0]), p.vertex(c.skin, t[1]), p.vertex(c.skin, t[2])}
			if d, met := ray.Triangle(&posed[0], &posed[1], &posed[2], limit); met {
				limit, corners, ok = d, posed, true
			}
		}
	}
	return limit, corners, ok
}
