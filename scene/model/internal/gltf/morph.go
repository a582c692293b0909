package gltf

import (
	"errors"
	"math"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

const notFinite = "displacements of a morph target that are not finite are left out"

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
			m.log.Warn(notFinite)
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
		_, moves := p.Targets[i][name]
		if moves = moves && weight != 0; moves {
			r.morphed += int64(len(vertices))
		}
		if r.morphed++; r.morphed > limit.Vertices { // even a target that moves nothing takes time
			return nil, limit.Exceeded("displacements by morph targets", limit.Vertices)
		}
		if !moves {
			continue
		}
		by, err := r.displacements(p, i, name, count, least, most)
		if err != nil {
			return nil, err
		} else if by != nil {
			morphed.morphs = append(morphed.morphs, morph{by, weight, &r.Log})
		}
	}
	return &morphed, nil
}

// displacements returns what a morph target adds to an attribute, or nil if that is nothing or damaged.
func (r *reader) displacements(p *primitive, target int, name string, count, least, most int) (*accessor, error) {
	index, moves := p.Targets[target][name]
	if !moves {
		return nil, nil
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
		return nil, nil
	}
	return by, nil
}

// displacement returns an element of what displacements returned, or zero if it is not finite.
func (a *accessor) displacement(vertex uint32) vec.Vec {
	if a != nil {
		if by := a.vec(vertex); by.Usable() {
			return by
		}
	}
	return vec.Vec{}
}

// checkDisplacements warns of those that displacement leaves out.
func (r *reader) checkDisplacements(a *accessor, vertices []uint32) {
	if a != nil && slices.ContainsFunc(vertices, func(v uint32) bool { return !a.vec(v).Usable() }) {
		r.Warn(notFinite)
	}
}

// restWeights returns the morph weights of a mesh under a node, which may be none.
func (r *reader) restWeights(mesh, node int) []float64 {
	if node != none && len(r.doc.Nodes.decoded[node].Weights) > 0 {
		return r.doc.Nodes.decoded[node].Weights
	}
	return r.doc.Meshes.decoded[mesh].Weights.value
}

func weightOf(weights []float64, target int) float64 {
	if target < len(weights) {
		return weights[target]
	}
	return 0
}
