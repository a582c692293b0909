package scenefile

import (
	"context"

	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/model"
)

// A look is a background and the light in front of it.
type look struct {
	background, sun, ambient math32.Color
	toSun                    math32.Vector3
}

func lookFor(studio bool) look {
	if !studio {
		return look{
			background: math32.Color{R: 0.1, G: 0.1, B: 0.12},
			sun:        math32.Color{R: 0.8, G: 0.8, B: 0.8}, ambient: math32.Color{R: 0.3, G: 0.3, B: 0.3},
			toSun: math32.Vector3{X: 1, Y: 2, Z: 1},
		}
	}
	return look{ // a warm sun and cool shadows
		background: math32.Color{R: 0.063, G: 0.075, B: 0.11},
		sun:        math32.Color{R: 0.6, G: 0.56, B: 0.47}, ambient: math32.Color{R: 0.48, G: 0.5, B: 0.6},
		toSun: math32.Vector3{X: 0.55, Y: 1, Z: 0.6},
	}
}

// addLook adds what the keys look and ground ask for.
func (s *Scene) addLook(lights bool) (err error) {
	const shadowMapSide = 1024
	l, distance := lookFor(s.file.Studio), s.Eye.DistanceTo(&s.Target)
	s.Background = l.background
	if s.file.Ground {
		if s.ground, err = l.newGround(max(1.25*distance, 2*s.file.Reach())); err != nil {
			return err
		}
		s.ground.SetPosition(s.Target.X, 0, s.Target.Z)
		s.Root.Add(s.ground) // last, so that what stands on it spares its pixels
	}
	if !lights {
		return nil
	}
	sun := light.NewDirectional(&l.sun, 1)
	sun.SetPositionVec(&l.toSun)
	if s.Root.Add(sun).Add(light.NewAmbient(&l.ambient, 1)); !s.file.Studio {
		return nil
	}
	s.Shadows = scene.NewShadows(sun, max(0.9*distance, 1.45*s.file.Reach()+8), shadowMapSide)
	for k, p := range s.pools {
		if !s.file.Pools[k].Model.Sprite() { // which is unlit
			s.Shadows.Add(p.Drawable)
		}
	}
	if s.Shadows.Centre = s.Target; s.Level != nil {
		s.Shadows.Add(s.Level)
	} else {
		s.Shadows.Centre.Y = 0
	}
	if s.ground != nil {
		s.Shadows.AddReceiver(s.ground)
	}
	return nil
}

func (l look) newGround(radius float32) (*scene.EntityPool, error) {
	// Without levels of detail: one object saves nothing, and its tiles would blur.
	disc, err := scene.NewModelWith(context.Background(), l.newDisc(), scene.LoadOptions{NoLevels: true})
	if err != nil {
		return nil, err
	}
	ground, err := scene.NewEntityPool(disc.Sized(2*radius), pool.Options{Size: 1})
	if err != nil {
		return nil, err
	}
	_, _, err = ground.Spawn(scene.At(0, -0.01, 0)) // below flat models that lie on it
	return ground, err
}

// newDisc returns a disc of tiles that fades into the background at its rim.
func (l look) newDisc() *model.Model {
	const tiles = 14 // from the centre to the rim
	// The rim is painted so that, once lit, it is the background.
	lit := l.sun
	lit.MultiplyScalar(l.toSun.Y / l.toSun.Length()).Add(&l.ambient)
	rim := math32.Color{R: l.background.R / lit.R, G: l.background.G / lit.G, B: l.background.B / lit.B}
	shades := [2]math32.Color{{R: 0.3, G: 0.34, B: 0.42}, {R: 0.275, G: 0.313, B: 0.39}}

	part := model.Part{Material: model.Material{Color: math32.Color4{R: 1, G: 1, B: 1, A: 1}}}
	for row := -tiles; row < tiles; row++ {
		for column := -tiles; column < tiles; column++ {
			if math32.Sqrt(square(float32(row)+0.5)+square(float32(column)+0.5)) > tiles+0.7 {
				continue
			}
			first := uint32(len(part.Positions))
			part.Indices = append(part.Indices, first, first+1, first+2, first, first+2, first+3)
			for _, corner := range [4][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 0}} {
				at := math32.Vector3{X: float32(column+corner[0]) / tiles, Z: float32(row+corner[1]) / tiles}
				fade := math32.Clamp((at.Length()-0.2)/0.8, 0, 1)
				c := shades[(row+column)&1]
				c.Lerp(&rim, fade*fade*(3-2*fade))
				part.Positions = append(part.Positions, at)
				part.Normals = append(part.Normals, math32.Vector3{Y: 1})
				part.Colors = append(part.Colors, [4]uint8{uint8(c.R*255 + 0.5), uint8(c.G*255 + 0.5), uint8(c.B*255 + 0.5), 255})
			}
		}
	}
	return &model.Model{Parts: []model.Part{part}}
}

func square(v float32) float32 { return v * v }
