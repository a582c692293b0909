package gpu

import (
	"math"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
)

// Placement takes a model's vertices, by way of the space of its rows, to the screen. Its first
// fields are the uniform of shaders/place.glsl.
type Placement struct {
	toClip, toView math32.Matrix4
	normal, fit    [3]math32.Vector4
	origin         math32.Vector4
	levelColor     math32.Color4 // which takes the place of the objects' own, by the share of its alpha

	ShowLevels bool
	Features   // with which the program was built
	projection math32.Matrix4
	mirrored   bool // the space of the rows is
	location   int32
}

const placementVectors = 16

// SetFit sets the matrix that gives the model its size and axes.
func (p *Placement) SetFit(fit *math32.Matrix4) {
	for k := range p.fit {
		p.fit[k] = math32.Vector4{X: fit[4*k], Y: fit[4*k+1], Z: fit[4*k+2]}
	}
}

// Set takes the matrix from the rows' space to the camera's, which need not have an inverse.
func (p *Placement) Set(modelView, projection *math32.Matrix4) {
	var columns [4]vector
	for k := range columns {
		columns[k] = vector{float64(modelView[4*k]), float64(modelView[4*k+1]), float64(modelView[4*k+2])}
	}
	// The cofactors turn normals as the inverse's transpose does, and exist for a flattened space too.
	cofactors := [3]vector{columns[1].cross(columns[2]), columns[2].cross(columns[0]), columns[0].cross(columns[1])}
	determinant := columns[0].dot(cofactors[0])
	p.mirrored = determinant < 0
	scale := 1 / math.Sqrt(cofactors[0].dot(cofactors[0])+cofactors[1].dot(cofactors[1])+cofactors[2].dot(cofactors[2]))
	if p.mirrored {
		scale = -scale
	}

	// Positions are measured from the eye, so that objects far from zero keep their shape.
	var eye [3]float32
	shift := columns[3]
	for k, c := range cofactors {
		p.normal[k] = math32.Vector4{X: float32(c[0] * scale), Y: float32(c[1] * scale), Z: float32(c[2] * scale)}
		if math.Abs(determinant) > 1e-3*math.Sqrt(c.dot(c)*columns[k].dot(columns[k])) {
			eye[k] = float32(-c.dot(columns[3]) / determinant)
		}
		for axis := range shift {
			shift[axis] += columns[k][axis] * float64(eye[k])
		}
	}
	longest := max(columns[0].dot(columns[0]), columns[1].dot(columns[1]), columns[2].dot(columns[2]))
	p.origin.Set(eye[0], eye[1], eye[2], float32(math.Sqrt(longest)))
	p.toView = *modelView
	p.toView[12], p.toView[13], p.toView[14] = float32(shift[0]), float32(shift[1]), float32(shift[2])
	p.projection = *projection
	p.toClip.MultiplyMatrices(projection, &p.toView)
}

// Upload gives the placement to the bound program, whose uniform "Placement" is at location.
func (p *Placement) Upload(gs *gls.GLS, location int32) {
	p.location, p.levelColor = location, math32.Color4{R: 1, G: 1, B: 1}
	gs.Uniform4fv(location, placementVectors, &p.toClip[0])
}

// LevelColor returns the colour that stands for a level, as 0xRRGGBB.
func LevelColor(level int) uint32 {
	if level <= 0 {
		return 0xffffff
	}
	rainbow := [...]uint32{0xff3030, 0xff9020, 0xfff030, 0x30e040, 0x30e8f0, 0x4060ff, 0xd050ff}
	return rainbow[(level-1)%len(rainbow)]
}

func (p *Placement) showLevel(gs *gls.GLS, level uint8) {
	if !p.ShowLevels {
		return
	}
	var color math32.Color
	p.levelColor.FromColor(color.SetHex(uint(LevelColor(int(level)))), 1)
	gs.Uniform4fv(p.location, placementVectors, &p.toClip[0])
}

type vector [3]float64

func (a vector) dot(b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a vector) cross(b vector) vector {
	return vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}
