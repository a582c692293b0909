package mesh

import "github.com/respawn/respawn/scene/model/internal/chunked"

// Keep drops the faces that keep refuses. It asks about each in turn, by the number of its first
// corner. beside are lists with a value for each corner, which stay in step.
func (f *Faces) Keep(keep func(corner int, s Style) bool, beside ...*chunked.List[uint32]) {
	lists := append([]*chunked.List[uint32]{&f.Corners}, beside...)
	kept := make([]chunked.List[uint32], len(lists))
	runs, corner := f.runs, 0
	f.runs, f.Triangles = chunked.List[run]{}, 0
	for i := range runs.Len() {
		r := runs.At(i)
		sides := int(r.sides)
		for range r.faces {
			if keep(corner, r.Style) {
				for k, list := range lists {
					for c := corner; c < min(corner+sides, list.Len()); c++ {
						kept[k].Push(list.Get(c))
					}
				}
				_ = f.EndFace(sides, r.Style) // fewer than before are within the limit
			}
			corner += sides
		}
	}
	for k, list := range lists {
		*list = kept[k]
	}
}
