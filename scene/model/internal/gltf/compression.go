package gltf

import (
	"errors"
	"fmt"
	"slices"

	schema "github.com/qmuntal/gltf"

	"github.com/respawn/respawn/scene/model/internal/draco"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/meshopt"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// meshoptView says where a buffer view's compressed bytes are. The view's own buffer is a fallback
// for other readers, and usually does not exist.
type meshoptView struct {
	span
	meshopt.Layout
}

func (r *reader) unpack(view int, packed *meshoptView) ([]byte, error) {
	return r.unpacked.Get(view, func() ([]byte, error) {
		stream, err := r.viewBytes(view, packed.span)
		if err != nil {
			return nil, err
		}
		data, err := meshopt.Decode(stream, packed.Layout, r.budget())
		return data, undecodable("meshopt", view, err)
	})
}

func (r *reader) budget() *limit.Budget {
	r.decoded.Input = r.Files.Bytes()
	return &r.decoded
}

// undecodable adds the place and the cure to a decoder's error, if there is one.
func undecodable(codec string, view int, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, limit.ErrExceeded):
		return fmt.Errorf("%s data in buffer view %d: %w", codec, view, err)
	}
	return report.Damaged("%s data in buffer view %d: %v", codec, view, err)
}

// decompress gives a primitive its Draco mesh, if it has one.
func (r *reader) decompress(p *primitive) (err error) {
	if _, ok := p.Extensions[extDraco]; !ok {
		return nil
	}
	var stated struct {
		BufferView *int
		Attributes map[string]uint32
	}
	if !extension(p.Extensions, extDraco, &stated) || stated.BufferView == nil {
		err = report.Damaged("%s names no buffer view and attributes", extDraco)
	} else {
		p.draco, err = r.dracoMesh(*stated.BufferView)
	}
	if err == nil {
		p.dracoIDs = stated.Attributes
		return nil
	}
	if slices.Contains(r.doc.ExtensionsRequired, extDraco) || errors.Is(err, limit.ErrExceeded) {
		return err
	}
	if plain, _ := r.attribute(p, schema.POSITION, 0, 3, 3); plain == nil || plain.blank() {
		return err
	}
	r.Warn("the uncompressed copy of a mesh stands in: %v", err)
	return nil
}

func (r *reader) dracoMesh(view int) (*draco.Mesh, error) {
	return r.dracoMeshes.Get(view, func() (*draco.Mesh, error) {
		data, _, err := r.view(view)
		if err != nil {
			return nil, err
		}
		m, err := draco.Decode(data, r.budget())
		return m, undecodable("Draco", view, err)
	})
}

// dracoAccessor returns an attribute of a Draco mesh. The glTF accessor that stands for it says only
// whether integers are normalised: exporters often leave its count and type as they were before.
func (r *reader) dracoAccessor(m *draco.Mesh, id uint32, index int) (*accessor, error) {
	stated, err := r.doc.Accessors.get("accessor", index)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(m.Attributes, func(a draco.Attribute) bool { return a.ID == id })
	if at < 0 {
		return nil, report.Damaged("the Draco data has no attribute %d", id)
	}
	a := &m.Attributes[at]
	kind, ok := map[draco.Type]schema.ComponentType{
		draco.Int8: schema.ComponentByte, draco.Uint8: schema.ComponentUbyte, draco.Int16: schema.ComponentShort,
		draco.Uint16: schema.ComponentUshort, draco.Uint32: schema.ComponentUint, draco.Float32: schema.ComponentFloat,
	}[a.Type]
	if !ok {
		return nil, report.Damaged("Draco attribute %d is of a type that glTF does not have", id)
	}
	return &accessor{
		data: a.Data, count: m.Points, stride: a.Components * a.Type.Size(), components: a.Components, width: a.Type.Size(), kind: kind,
		normalized: stated.Normalized || a.Normalized && stated.ComponentType == schema.ComponentFloat,
	}, nil
}
