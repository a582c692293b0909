package scene_test

import (
	"log"
	"time"

	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func ExampleNewPrefabPool_lights() {
	flashes, err := scene.NewPrefabPool(func() (*light.Point, error) {
		return light.NewPoint(math32.NewColor("orange"), 3), nil
	}, pool.Options{Size: 16, Lifetime: 100 * time.Millisecond})
	if err != nil {
		log.Fatal(err)
	}
	defer flashes.Close()
	_, _, _ = flashes.Spawn(scene.At(0, 1, 0))
}

func ExampleShadows_Add() {
	sun := light.NewDirectional(math32.NewColor("white"), 1)
	terrain := graphic.NewMesh(geometry.NewPlane(100, 100), material.NewStandard(math32.NewColor("green")))
	shadows := scene.NewShadows(sun, 50, 2048)
	defer shadows.Close()
	shadows.Add(terrain)
}
