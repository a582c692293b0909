package scene_test

import (
	"testing"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func TestAG3nMeshReceivesAndCastsShadows(t *testing.T) {
	s := newStudio(t)
	s.sun.SetPosition(1, 0, 1)
	s.shadows = scene.NewShadows(s.sun, 8, 512)
	defer s.shadows.Close()
	wall, box := graphic.NewMesh(geometry.NewPlane(10, 10), material.NewStandard(math32.NewColor("white"))), plainCube()
	box.SetPosition(7, 3, 7)
	lamps := must(scene.NewPrefabPool(func() (*light.Point, error) { return light.NewPoint(math32.NewColor("red"), 3), nil }, pool.Options{Size: 8}))
	s.root.Add(wall).Add(box).Add(lamps)
	s.shadows.Add(wall)
	s.shadows.Add(box)
	s.caster(kinds[0], square(0, matte))
	picture := s.picture()
	want(t, "in a pool's shadow", at(picture, 0, 0).G < 80, true)
	want(t, "in a mesh's", at(picture, 0, 3).G < 80, true)
	want(t, "in the sun", at(picture, 0, -3).G > 200, true)
	_, _, _ = lamps.Spawn(scene.At(0, 0, 1))
	want(t, "under a lamp", at(s.picture(), 0, 0).R, 255)
}
