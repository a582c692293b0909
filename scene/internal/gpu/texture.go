package gpu

import (
	"image"

	"github.com/g3n/engine/gls"
	"github.com/go-gl/gl/v3.3-core/gl"
	"golang.org/x/image/draw"

	"github.com/respawn/respawn/scene/model"
)

// Image is one picture, in memory and in GL, for all the textures that show it.
type Image struct {
	*model.Image
	name    uint32
	users   int // textures that have been drawn and not freed
	sampler sampler
}

type sampler struct{ wrapU, wrapV, magnify, minify int32 }

type texture struct {
	image   *Image // nil for no texture
	sampler sampler
	uniform gls.Uniform
	gs      *gls.GLS // nil until the first draw
}

// small is for a level of so few pixels that the step between two mipmaps does not show.
func (t *texture) init(uniform string, from model.Texture, img *Image, small bool) {
	wraps := map[model.Wrap]int32{model.Repeat: gl.REPEAT, model.Clamp: gl.CLAMP_TO_EDGE, model.Mirror: gl.MIRRORED_REPEAT}
	t.image, t.sampler = img, sampler{wraps[from.WrapU], wraps[from.WrapV], gl.LINEAR, gl.LINEAR_MIPMAP_LINEAR}
	if small {
		t.sampler.minify = gl.LINEAR_MIPMAP_NEAREST
	}
	if from.Nearest {
		t.sampler.magnify = gl.NEAREST
	}
	t.uniform.Init(uniform)
}

func (t *texture) bind(gs *gls.GLS, unit int) {
	img := t.image
	gs.ActiveTexture(gl.TEXTURE0 + uint32(unit))
	if t.gs == nil {
		t.gs = gs
		if img.users++; img.users == 1 {
			img.upload(gs)
		}
	}
	gl.BindTexture(gl.TEXTURE_2D, img.name)
	if img.sampler != t.sampler {
		img.sampler = t.sampler
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, t.sampler.wrapU)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, t.sampler.wrapV)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, t.sampler.magnify)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, t.sampler.minify)
	}
}

func (img *Image) upload(gs *gls.GLS) {
	var limit int32
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &limit)
	pixels := img.NRGBA
	if fits := image.Rect(0, 0, min(pixels.Rect.Dx(), int(limit)), min(pixels.Rect.Dy(), int(limit))); fits.Size() != pixels.Rect.Size() {
		pixels = image.NewNRGBA(fits)
		draw.ApproxBiLinear.Scale(pixels, fits, img.NRGBA, img.Rect, draw.Src, nil)
	}
	img.name, img.sampler = gs.GenTexture(), sampler{}
	gl.BindTexture(gl.TEXTURE_2D, img.name)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(pixels.Rect.Dx()), int32(pixels.Rect.Dy()), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels.Pix))
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

func (t *texture) free() {
	if t.gs == nil {
		return
	}
	if t.image.users--; t.image.users == 0 {
		t.gs.DeleteTextures(t.image.name)
	}
	t.gs = nil
}
