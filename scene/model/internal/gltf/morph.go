package gltf

import (
	"errors"
	"math"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// morph is one morph target's displacements of an attribute.
type morph struct {
	*accessor
	weight float64
	log    *report.Log
}

// add adds the weighted displacement of element i to its components.
func (m morph) add(i int, components []float64) {
	element := m.element(i)
	for c := 0; element != nil && c < min(len(components), m.components); c++ {
		if by := m.component(element[c*m.width:]); math.Abs(by) <= limit.Coordinate {
			components[c] += m.weight * by
		} else {
			m.log.Warn("displacements of a morph target that are not finite are left out")
		}
	}
}

// morphedAttribute is attribute with the primitive's morph weights applied, for reading the given vertices.
func (r *reader) morphedAttribute(p *primitive, name string, vertices []uint32, count, least, most int) (*accessor, error) {
	a, err := r.attribute(p, name, count, least, most)
	if a == nil || len(p.weights) == 0 {
		return a, err
	}
	morphed := *a
	for i, weight := range p.weights {
		index, moves := p.Targets[i][name]
		if moves = moves && weight != 0; moves {
			r.morphed += int64(len(vertices))
		}
		if r.morphed++; r.morphed > limit.Vertices { // even a target that moves nothing takes time
			return nil, limit.Exceeded("displacements by morph targets", limit.Vertices)
		}
		if !moves {
			continue
		}
		by, err := r.accessor(index, least, most)
		if err == nil && by.count < count {
			err = report.Damaged("it has %d elements for %d vertices", by.count, count)
		}
		switch {
		case errors.Is(err, limit.ErrExceeded):
			return nil, err
		case err != nil:
			r.Warn("a morph target's %s is left out: %v", name, err)
		default:
			morphed.morphs = append(morphed.morphs, morph{by, weight, &r.Log})
		}
	}
	return &morphed, nil
}
