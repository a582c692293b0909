package scene_test

import (
	"testing"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func TestPixelRaysHitWhatIsDrawn(t *testing.T) {
	for _, projection := range []camera.Projection{camera.Perspective, camera.Orthographic} {
		s := newStudio(t)
		rig := core.NewNode()
		rig.SetRotation(0.2, 0.3, 0.4)
		rig.Add(s.camera)
		s.root.Add(rig)
		s.camera.SetProjection(projection)
		s.camera.SetSize(5)
		p := must(scene.NewEntityPool(torus().Sized(2), pool.Options{}))
		p.SetDetail(0)
		p.SetPosition(0.3, 0.2, 0)
		s.root.Add(p)
		_, e, _ := p.Spawn(scene.At(0.2, 0.3, 0))
		e.Rotation.SetFromEuler(&vec3{X: 0.8, Y: 0.2})
		e.Scale = vec3{X: -1.4, Y: 1, Z: 0.8}

		s.render(s.renderer.Render)
		picture := s.picture()
		hits, differ := 0, 0
		for y := range side {
			for x := range side {
				_, hit := p.Raycast(scene.PixelRay(s.camera, float32(x)+0.5, float32(y)+0.5, side, side))
				if hit {
					hits++
				}
				if hit != (picture.RGBAAt(x, y) != picture.RGBAAt(0, 0)) {
					differ++
				}
			}
		}
		if hits < 300 || differ > hits/100 {
			t.Errorf("projection %v: %d rays hit, and %d disagree with the picture", projection, hits, differ)
		}
		p.Close()
	}
}

func TestAPixelRayEndsAtTheFarPlane(t *testing.T) {
	for _, cam := range []*camera.Camera{camera.NewPerspective(2, 1, 50, 60, camera.Horizontal), camera.NewOrthographic(2, -5, 50, 8, camera.Vertical)} {
		cam.SetPosition(1, 2, 3)
		cam.SetRotationY(1)
		ray := scene.PixelRay(cam, 150, 25, 200, 100)
		end := cam.Project(ray.Direction.MultiplyScalar(ray.Length).Add(&ray.Origin))
		if end.DistanceTo(&math32.Vector3{X: 0.5, Y: 0.5, Z: 1}) > 1e-4 {
			t.Errorf("the ray ends at %v", end)
		}
	}
}
