package scene

import (
	"cmp"
	"math"
	"sync"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/internal/geom"
	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene/internal/graph"
	"github.com/respawn/respawn/scene/internal/playback"
)

// Ray is a ray in the space of the world.
type Ray struct {
	Origin    math32.Vector3
	Direction math32.Vector3 // of any length but 0
	Length    float32        // how far it reaches; 0 is without end
	Ignore    pool.Handle    // an object that it passes through, such as the one that shoots
}

// Hit is where a ray meets an object.
type Hit struct {
	Handle   pool.Handle
	Point    math32.Vector3
	Normal   math32.Vector3 // of the triangle, on the side that the ray came from
	Distance float32        // from the ray's origin
}

// PixelRay returns the ray through a point of a camera's picture, as far as the camera sees. x and y count from the
// top left of a picture of width by height, as GLFW's cursor does in its window.
func PixelRay(cam *camera.Camera, x, y, width, height float32) Ray {
	var projection, world math32.Matrix4
	cam.ProjMatrix(&projection)
	graph.Placement(&cam.Node, &world)
	x, y = (2*x/width-1)/projection[0], (1-2*y/height)/projection[5]
	origin, direction, depth := math32.Vector3{}, math32.Vector3{X: x, Y: y, Z: -1}, cam.Far()
	if cam.Projection() == camera.Orthographic {
		origin, direction, depth = math32.Vector3{X: x, Y: y, Z: -cam.Near()}, math32.Vector3{Z: -1}, depth-cam.Near()
	}
	direction = geom.LinearOf(&world).Apply(geom.Wide(direction)).Narrow()
	length := depth * direction.Length()
	return Ray{Origin: *origin.ApplyMatrix4(&world), Direction: *direction.Normalize(), Length: length}
}

// Raycast returns where a ray first meets a triangle of an object's full mesh, as it is posed now, from either side. It passes through
// hidden objects. The first ray to come near any copy of a model builds the model's tree of triangles. See [Querier].
func (p *modelPool[T]) Raycast(ray Ray) (hit Hit, ok bool) {
	direction := geom.Wide(ray.Direction).Unit().Narrow()
	const slack = 1.01 // for rounding, and for rotations that are not quite of length 1
	p.currentIndex().Cast(ray.Origin, direction, cmp.Or(ray.Length, math32.Infinity), p.boundingRadius()*slack, func(slot int32, length float32) float32 {
		h, live := p.lifeAt(slot)
		if !live || h == ray.Ignore {
			return length
		}
		distance, normal, met := p.castInWorld(int(slot), ray.Origin, direction, length)
		if !met {
			return length
		}
		hit, ok = Hit{Handle: h, Normal: normal, Distance: distance}, true
		return distance
	})
	if ok {
		hit.Point = *direction.MultiplyScalar(hit.Distance).Add(&ray.Origin)
	}
	return hit, ok
}

// boundingRadius is that of a sphere about an object's position that holds it, at a scale of 1.
func (p *modelPool[T]) boundingRadius() float32 {
	return p.Model().scale() * radius(p.batch.reach)
}

// castInModel casts a ray, in the space of the asset's vertices, at the object in a slot, and returns the triangle that it meets.
// Several goroutines may call it at once.
func (p *modelPool[T]) castInModel(slot int, ray *geom.Ray, length float32) (distance float32, corners [3]math32.Vector3, ok bool) {
	if a := &p.animation; p.batch.features.Posed {
		asset, at := p.Model().asset, spanOf(slot)
		pose := asset.clips.Pose(&a.tracks.Rows(at)[0], &a.fades.Rows(at)[0], a.clips, p.objects.Now())
		return asset.skinnedMesh().Raycast(&pose, ray, length)
	}
	mesh := p.batch.model.asset.triangleTree()
	triangle, distance, ok := mesh.Raycast(ray, length)
	if ok {
		a, b, c := mesh.Triangle(triangle)
		corners = [3]math32.Vector3{*a, *b, *c}
	}
	return distance, corners, ok
}

// castInWorld takes the ray to the model. Its direction is scaled on the way, so distances stay those of the world.
func (p *modelPool[T]) castInWorld(slot int, origin, direction math32.Vector3, length float32) (distance float32, normal math32.Vector3, ok bool) {
	q := &p.queries
	world, visible := &q.matrix, false
	if q.frozen {
		world, visible = &q.snapshots[slot].world, q.snapshots[slot].visible
	} else {
		visible = q.locator.placement(slot, world)
	}
	if !visible {
		return 0, normal, false
	}
	toWorld := geom.LinearOf(world).Thickened().After(geom.LinearOf(new(p.batch.model.fit())))
	from := geom.Wide(origin).Minus(geom.Wide(translation(world)))
	if p.Model().asset.sprite().Frames() > 0 {
		return castAtSprite(toWorld, from, geom.Wide(direction), length)
	}
	ray := geom.NewRay(toWorld.Solve(from).Narrow(), toWorld.Solve(geom.Wide(direction)).Narrow())
	distance, corners, ok := p.castInModel(slot, &ray, length)
	if !ok {
		return 0, normal, false
	}
	edge := func(to int) geom.Vector { return toWorld.Apply(geom.Wide(corners[to]).Minus(geom.Wide(corners[0]))) }
	n := edge(1).Cross(edge(2)).Unit()
	return distance, n.Scaled(-math.Copysign(1, n.Dot(geom.Wide(direction)))).Narrow(), true
}

// castAtSprite knows no camera, so it takes a sprite for a disc that faces the ray, as wide as its longer side.
func castAtSprite(toWorld geom.Linear, from, direction geom.Vector, length float32) (distance float32, normal math32.Vector3, ok bool) {
	along := -from.Dot(direction)
	widthSquared := max(toWorld[0].Dot(toWorld[0]), toWorld[1].Dot(toWorld[1]))
	return float32(along), direction.Scaled(-1).Narrow(), along >= 0 && along <= float64(length) && from.Dot(from)-along*along <= widthSquared/4
}

// rays is what an asset keeps for them.
type rays struct {
	once sync.Once
	tree *geom.Mesh

	skinnedOnce sync.Once
	skinned     playback.Mesh
}

func (a *asset) triangleTree() *geom.Mesh {
	a = cmp.Or(a.source, a)
	a.rays.once.Do(func() { a.rays.tree = geom.NewMesh(a.fullMesh()) })
	return a.rays.tree
}

func (a *asset) skinnedMesh() *playback.Mesh {
	a = cmp.Or(a.source, a)
	a.rays.skinnedOnce.Do(func() {
		for k := range a.meshes[0] {
			a.rays.skinned.Add(&a.meshes[0][k].Part)
		}
	})
	return &a.rays.skinned
}

// fullMesh returns a copy of all its parts in one.
func (a *asset) fullMesh() (positions []math32.Vector3, indices []uint32) {
	indices = make([]uint32, 0, 3*a.triangles[0])
	for _, part := range a.meshes[0] {
		for _, i := range part.Indices {
			indices = append(indices, uint32(len(positions))+i)
		}
		positions = append(positions, part.Positions...)
	}
	return positions, indices
}

// Mesh returns a copy of the full mesh at the model's size, with three indices to a triangle, from which to make a collision shape.
func (m *Model) Mesh() (positions []math32.Vector3, indices []uint32) {
	positions, indices = m.asset.fullMesh()
	fit := m.fit()
	for i := range positions {
		positions[i].ApplyMatrix4(&fit)
	}
	return positions, indices
}
