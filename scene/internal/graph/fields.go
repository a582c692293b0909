// Package graph fits pools into g3n's scene graph. It holds all that depends on how g3n works
// inside, and the only access to g3n's unexported fields. It knows neither GL buffers nor pools.
package graph

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/texture"
)

// node is core.Node with its fields open. g3n has no other way to update a node without visiting
// every child, to remove a child without a search, or to make a used node like a new one.
type node struct {
	evmap                          map[string][]subscription
	inode, parent                  core.INode
	children                       []core.INode
	name, loaderID                 string
	visible                        bool
	matNeedsUpdate, rotNeedsUpdate bool
	userData                       any

	position, scale, direction, rotation math32.Vector3
	quaternion                           math32.Quaternion
	matrix, matrixWorld                  math32.Matrix4
}

type subscription struct {
	id any
	cb core.Callback
}

func open(n *core.Node) *node    { return (*node)(unsafe.Pointer(n)) }
func (n *node) core() *core.Node { return (*core.Node)(unsafe.Pointer(n)) }

// dispatcher identifies the node's map of subscriptions without looking into it.
func (n *node) dispatcher() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&n.evmap)) }

// The first and the last byte of a core.Node that drawing it reads.
const (
	FirstDrawn = unsafe.Offsetof(node{}.visible)
	LastDrawn  = unsafe.Offsetof(node{}.matrix) - 1
)

// A field is the offset of an unexported field of type T in an S, or -1 if there is none.
type field[S, T any] struct {
	name   string
	offset int
}

func find[S, T any](name string) field[S, T] {
	if f, ok := reflect.TypeFor[S]().FieldByName(name); ok && len(f.Index) == 1 && f.Type == reflect.TypeFor[T]() {
		return field[S, T]{name, int(f.Offset)}
	}
	return field[S, T]{name, -1}
}

func (f field[S, T]) of(s *S) *T { return (*T)(unsafe.Add(unsafe.Pointer(s), f.offset)) }

func (f field[S, T]) check() error {
	if f.offset < 0 {
		return fmt.Errorf("%v has no field %s of type %v", reflect.TypeFor[S](), f.name, reflect.TypeFor[T]())
	}
	return nil
}

var (
	boundProgram     = find[gls.GLS, *gls.Program]("prog")
	glStats          = find[gls.GLS, gls.Stats]("stats")
	graphicGeometry  = find[graphic.Graphic, geometry.IGeometry]("igeom")
	graphicMaterials = find[graphic.Graphic, []graphic.GraphicMaterial]("materials")
	materialGraphic  = find[graphic.GraphicMaterial, graphic.IGraphic]("igraphic")
	graphicMode      = find[graphic.Graphic, uint32]("mode")
	materialStart    = find[graphic.GraphicMaterial, int]("start")
	materialCount    = find[graphic.GraphicMaterial, int]("count")
	materialRefs     = find[material.Material, int]("refcount")
	materialTextures = find[material.Material, []*texture.Texture2D]("textures")
	textureRefs      = find[texture.Texture2D, int]("refcount")

	ambientUniform     = find[light.Ambient, gls.Uniform]("uni")
	directionalUniform = find[light.Directional, gls.Uniform]("uni")
	pointUniform       = find[light.Point, gls.Uniform]("uni")
	spotUniform        = find[light.Spot, gls.Uniform]("uni")

	errFields = errors.Join(
		sameLayout(reflect.TypeFor[core.Node](), reflect.TypeFor[node]()),
		boundProgram.check(), glStats.check(), graphicGeometry.check(), graphicMaterials.check(), materialGraphic.check(),
		materialRefs.check(), materialTextures.check(), textureRefs.check(), graphicMode.check(), materialStart.check(), materialCount.check(),
		ambientUniform.check(), directionalUniform.check(), pointUniform.check(), spotUniform.check(),
	)
)

// Check returns an error if g3n's fields are not as this package takes them to be. Nothing else
// here may be used then.
func Check() error {
	if errFields != nil {
		return fmt.Errorf("scene: this version of g3n is not supported; require github.com/g3n/engine v0.2.0: %w", errFields)
	}
	return nil
}

// sameLayout compares one of g3n's types with its copy here, in which a struct that g3n embeds for
// its only field may be just that field.
func sameLayout(theirs, ours reflect.Type) error {
	differ := fmt.Errorf("%v is not laid out as %v", theirs, ours)
	switch {
	case theirs == ours:
		return nil
	case theirs.Kind() != ours.Kind():
		return differ
	case theirs.Kind() == reflect.Slice, theirs.Kind() == reflect.Map && theirs.Key() == ours.Key():
		return sameLayout(theirs.Elem(), ours.Elem())
	case theirs.Kind() != reflect.Struct || theirs.NumField() != ours.NumField():
		return differ
	}
	for k := range theirs.NumField() {
		f := theirs.Field(k)
		if f.Anonymous && f.Type.Kind() == reflect.Struct && f.Type.NumField() == 1 {
			f = f.Type.Field(0)
		}
		if f.Name != ours.Field(k).Name {
			return differ
		}
		if err := sameLayout(f.Type, ours.Field(k).Type); err != nil {
			return err
		}
	}
	return nil
}

// embedded returns the T that m is, or embeds however deeply, or nil.
func embedded[T any](m material.IMaterial) *T { return embeddedIn[T](reflect.ValueOf(m)) }

func embeddedIn[T any](v reflect.Value) *T {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
		return nil
	}
	if v.CanAddr() && v.Type() == reflect.TypeFor[T]() {
		return (*T)(v.Addr().UnsafePointer())
	}
	for k := range v.NumField() {
		if v.Type().Field(k).Anonymous {
			if found := embeddedIn[T](v.Field(k)); found != nil {
				return found
			}
		}
	}
	return nil
}

// BoundProgram returns where g3n notes the program that it looks uniforms up in.
func BoundProgram(gs *gls.GLS) **gls.Program { return boundProgram.of(gs) }

// DrawCalls returns g3n's running count of draw calls, which takes in those of pools.
func DrawCalls(gs *gls.GLS) int { return int(glStats.of(gs).Drawcalls) }
