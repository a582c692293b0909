package scene

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/internal/gpu"
	"github.com/respawn/respawn/scene/model"
)

// SpriteOptions says how to draw an image. The zero value blends all of it over what lies behind.
type SpriteOptions struct {
	Additive      bool // add its light to what lies behind, as fire and sparks do
	Columns, Rows int  // of equal frames, if the image is an atlas; 0 means 1
	Nearest       bool // magnify it without blending its pixels
}

const maxSpriteSide, maxSpriteFrames = 16384, 1 << 16

// NewSprite returns a model that is a copy of an image, unlit and facing the camera. A frame's longer side is 1.
// Of an object's rotation it takes the turn about z, and of its scale x and y.
func NewSprite(img image.Image, opts SpriteOptions) (*Model, error) {
	if img == nil {
		return nil, errors.New("scene: the sprite's image is nil; check the error of image.Decode")
	}
	size, columns, rows := img.Bounds().Size(), cmp.Or(opts.Columns, 1), cmp.Or(opts.Rows, 1)
	switch {
	case min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSpriteSide:
		return nil, fmt.Errorf("scene: the sprite's image is %d by %d; each side must be from 1 to %d pixels", size.X, size.Y, maxSpriteSide)
	case min(columns, rows) < 1 || columns > size.X || rows > size.Y || columns*rows > maxSpriteFrames:
		return nil, fmt.Errorf("scene: an atlas of %d by %d pixels cannot have %d by %d frames; each needs a pixel, and the limit is %d",
			size.X, size.Y, columns, rows, maxSpriteFrames)
	}
	// With its colours multiplied by their alpha, filtering brings in no colour from where there is nothing.
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(pixels, pixels.Rect, img, img.Bounds().Min, draw.Src)

	x, y := float32(size.X)/float32(columns), float32(size.Y)/float32(rows)
	x, y = x/max(x, y)/2, y/max(x, y)/2
	front := math32.Vector3{Z: 1}
	quad := model.Part{
		Positions: []math32.Vector3{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}},
		Normals:   []math32.Vector3{front, front, front, front},
		UVs:       []math32.Vector2{{Y: 1}, {X: 1, Y: 1}, {X: 1}, {}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Material: model.Material{Unlit: true, DoubleSided: true, Alpha: model.AlphaBlend, Texture: model.Texture{
			Image: &model.Image{NRGBA: (*image.NRGBA)(pixels)}, WrapU: model.Clamp, WrapV: model.Clamp, Nearest: opts.Nearest,
		}},
	}
	a := &asset{
		meshes: [][]gpu.Part{{{Part: quad, Sprite: gpu.Sprite{Columns: columns, Rows: rows, Additive: opts.Additive}}}},
		space:  space{box: math32.Box3{Min: quad.Positions[0], Max: quad.Positions[2]}, side: 1, fileSize: 1},
	}
	a.link(NewCache(), func(picture *model.Image) *gpu.Image { return &gpu.Image{Image: picture} })
	return &Model{asset: a, size: 1}, nil
}
