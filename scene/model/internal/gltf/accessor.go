package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"sort"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// accessor reads single elements straight from a glTF buffer. The library's modeler allocates a
// whole accessor before it checks the count, does not undo quantisation, and would decode a
// vertex array again for each of the primitives that share it.
type accessor struct {
	data              []byte // nil if every element is zero
	count, stride     int
	components, width int // width is the bytes of a component
	kind              schema.ComponentType
	normalized        bool
	// For a sparse accessor: the elements that differ from data, in rising order, and their values.
	where, values *accessor

	morphs []morph // added to each element
}

// accessor returns an accessor whose elements have from least to most components.
func (r *reader) accessor(index, least, most int) (*accessor, error) {
	a, err := r.accessors.Get(index, func() (*accessor, error) {
		stated, err := r.doc.Accessors.get("accessor", index)
		if err != nil {
			return nil, err
		}
		a, err := r.newAccessor(stated)
		if err != nil {
			return nil, fmt.Errorf("accessor %d: %w", index, err)
		}
		return a, nil
	})
	if err == nil {
		err = a.checkComponents(index, least, most)
	}
	return a, err
}

func (a *accessor) checkComponents(index, least, most int) error {
	if a.components < least || a.components > most {
		return report.Damaged("accessor %d: it has %d components where %d are needed", index, a.components, least)
	}
	return nil
}

func (r *reader) newAccessor(stated *accessorJSON) (*accessor, error) {
	a := &accessor{
		count: stated.Count, components: stated.Type.Components(),
		kind: stated.ComponentType, width: stated.ComponentType.ByteSize(), normalized: stated.Normalized,
	}
	const mostUnbacked = 1 << 20 // with no bytes behind it, a count costs a file nothing
	switch {
	case a.count < 0:
		return nil, report.Damaged("its count is %d", a.count)
	case stated.BufferView != nil:
		if err := r.attach(a, *stated.BufferView, stated.ByteOffset); err != nil {
			return nil, err
		}
	case a.count > mostUnbacked:
		return nil, limit.Exceeded("elements without a buffer view", mostUnbacked)
	}
	if stated.Sparse != nil {
		if err := r.attachSparse(a, stated.Sparse); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return a, nil
}

// attach points a at its bytes, and checks that all its elements lie within them.
func (r *reader) attach(a *accessor, view, offset int) error {
	data, stride, err := r.view(view)
	if err != nil {
		return err
	}
	size := a.components * a.width
	if a.stride = stride; stride == 0 {
		a.stride = size
	}
	if a.stride < size {
		return report.Damaged("its elements of %d bytes overlap at a stride of %d", size, stride)
	}
	room := len(data) - offset - size
	if offset < 0 || offset > len(data) || a.count > 0 && (room < 0 || a.count-1 > room/a.stride) {
		return report.Damaged("%d elements from byte %d do not fit in the %d bytes of buffer view %d", a.count, offset, len(data), view)
	}
	a.data = data[offset:]
	return nil
}

func (r *reader) attachSparse(a *accessor, sparse *schema.Sparse) error {
	kind := sparse.Indices.ComponentType
	where := &accessor{count: sparse.Count, components: 1, kind: kind, width: kind.ByteSize()}
	values := *a
	values.count = sparse.Count
	if err := r.attach(where, sparse.Indices.BufferView, sparse.Indices.ByteOffset); err != nil {
		return err
	}
	if err := r.attach(&values, sparse.Values.BufferView, sparse.Values.ByteOffset); err != nil {
		return err
	}
	if r.sparse += int64(max(sparse.Count, 0)); r.sparse > limit.Vertices { // accessors may share them
		return limit.Exceeded("sparse elements", limit.Vertices)
	}
	last := -1.0
	for i := range where.count {
		index := where.scalar(i)
		if index <= last || !limit.IsIndex(index, int64(a.count)) {
			return report.Damaged("index %g is out of order or not under the count of %d", index, a.count)
		}
		last = index
	}
	a.where, a.values = where, &values
	return nil
}

// element returns the bytes that begin with element i, or nil for zeros.
func (a *accessor) element(i int) []byte {
	if a.where != nil {
		at := sort.Search(a.where.count, func(j int) bool { return a.where.scalar(j) >= float64(i) })
		if at < a.where.count && a.where.scalar(at) == float64(i) {
			return a.values.element(at)
		}
	}
	if a.data == nil {
		return nil
	}
	return a.data[i*a.stride:]
}

// read fills into with the components of element i, and leaves any that it lacks as they are.
func (a *accessor) read(i int, into []float64) {
	element := a.element(i)
	for c := range min(len(into), a.components) {
		if into[c] = 0; element != nil {
			into[c] = a.component(element[c*a.width:])
		}
	}
	for _, m := range a.morphs {
		m.add(i, into[:min(len(into), a.components)])
	}
}

func (a *accessor) component(b []byte) float64 {
	var value, full float64
	switch a.kind {
	case schema.ComponentFloat:
		return float(b)
	case schema.ComponentByte:
		value, full = float64(int8(b[0])), math.MaxInt8
	case schema.ComponentUbyte:
		value, full = float64(b[0]), math.MaxUint8
	case schema.ComponentShort:
		value, full = float64(int16(binary.LittleEndian.Uint16(b))), math.MaxInt16
	case schema.ComponentUshort:
		value, full = float64(binary.LittleEndian.Uint16(b)), math.MaxUint16
	case schema.ComponentUint:
		value, full = float64(binary.LittleEndian.Uint32(b)), math.MaxUint32
	}
	if a.normalized {
		return max(value/full, -1)
	}
	return value
}

func float(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }

func (a *accessor) scalar(i int) float64 {
	var v [1]float64
	a.read(i, v[:])
	return v[0]
}

func (a *accessor) vec(i uint32) vec.Vec {
	if a.kind == schema.ComponentFloat && a.components >= 3 && a.where == nil && a.morphs == nil && a.data != nil { // as nearly all are
		b := a.data[int(i)*a.stride:][:12]
		return vec.Vec{X: float(b), Y: float(b[4:]), Z: float(b[8:])}
	}
	var v [3]float64
	a.read(int(i), v[:])
	return vec.Vec{X: v[0], Y: v[1], Z: v[2]}
}
