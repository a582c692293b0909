package rigid

import (
	"github.com/respawn/respawn/spawner/rigid/internal/convex"
	"github.com/respawn/respawn/spawner/rigid/internal/vec"
)

// inFrame returns a pose in a's frame, and the bounds there of a solid that has it.
func (a *body) inFrame(solid *convex.Shape, pos vec.V, turn vec.Quat) (vec.V, vec.Quat, bounds) {
	pos, turn = a.axes.Dots(pos.Sub(a.pos)), a.turn.Inverse().Mul(turn)
	var axes vec.Mat
	axes.SetRotation(turn)
	return pos, turn, boundsOf(solid, pos, &axes)
}

// near reports whether a solid at some pose overlaps a body, or comes within about some distance of it.
func (s *scratch) near(a *body, solid *convex.Shape, pos vec.V, turn vec.Quat, distance float32) bool {
	pos, turn, within := a.inFrame(solid, pos, turn)
	for piece := range s.pieces.of(a.shape, within.grown(distance)) {
		s.collider.Place(piece, solid, pos, turn)
		if _, gap := s.collider.Separate(distance, vec.V{}); gap <= distance {
			return true
		}
	}
	return false
}

// passed reports whether b overlaps a, or did on the straight path that has just brought it where it is.
func (s *scratch) passed(a, b *body, path vec.V) bool {
	solid, back := &b.shape.solid, a.axes.Dots(path.Neg())
	pos, turn, within := a.inFrame(solid, b.pos, b.turn)
	length, touching := back.Len(), min(a.margin(), b.margin())/4
	for piece := range s.pieces.of(a.shape, within.swept(back)) {
		s.collider.Place(piece, solid, pos, turn)
		_, gap := s.collider.Separate(length, vec.V{})
		if gap > 0 && gap < length {
			// Touching is not enough: look a little further, but not as far as where it was before.
			share, normal, _ := s.collider.Advance(back, touching)
			if share += 16 * touching / length; share < 1 {
				s.collider.Shift(pos.AddScaled(back, share))
				_, gap = s.collider.Separate(0, normal)
			}
		}
		if gap <= 0 {
			return true
		}
	}
	return false
}
