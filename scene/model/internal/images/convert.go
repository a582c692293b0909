package images

import (
	"image"
	"image/color"
	"image/draw"
)

// toNRGBA converts an image and keeps the colour of its transparent pixels, which an opaque material
// shows. Package draw multiplies by alpha on the way, so that they would turn black.
func toNRGBA(source image.Image) *image.NRGBA {
	origin, bounds := source.Bounds().Min, image.Rectangle{Max: source.Bounds().Size()}
	if direct, ok := source.(*image.NRGBA); ok && direct.Rect == bounds && direct.Stride == 4*bounds.Dx() {
		return direct
	}
	converted := image.NewNRGBA(bounds)
	if o, ok := source.(interface{ Opaque() bool }); ok && o.Opaque() {
		// The bytes are the same without alpha, and draw has fast paths to RGBA alone.
		draw.Draw(&image.RGBA{Pix: converted.Pix, Stride: converted.Stride, Rect: bounds}, bounds, source, origin, draw.Src)
		return converted
	}
	at := func(x, y int) color.NRGBA { return straight(source.At(x, y)) }
	if deep, ok := source.(*image.NRGBA64); ok { // At would allocate for each pixel
		at = func(x, y int) color.NRGBA { return narrow(deep.NRGBA64At(x, y)) }
	}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			converted.SetNRGBA(x, y, at(origin.X+x, origin.Y+y))
		}
	}
	return converted
}

func straight(c color.Color) color.NRGBA {
	if c, ok := c.(color.NRGBA); ok {
		return c
	}
	r, g, b, a := c.RGBA()
	over := max(a, 1)
	return narrow(color.NRGBA64{uint16(r * 0xffff / over), uint16(g * 0xffff / over), uint16(b * 0xffff / over), uint16(a)})
}

func narrow(c color.NRGBA64) color.NRGBA {
	return color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)}
}

// restoreTransparentColor gives a GIF's transparent entry the colour that the file's global palette
// has for it. The decoder makes it black.
func restoreTransparentColor(decoded image.Image, global color.Model) {
	stored, _ := global.(color.Palette)
	if p, ok := decoded.(*image.Paletted); ok && len(p.Palette) == len(stored) {
		for i, c := range p.Palette {
			if straight(c).A == 0 {
				hidden := straight(stored[i])
				hidden.A = 0
				p.Palette[i] = hidden
			}
		}
	}
}

// expandVideoRange converts a lossy WebP image, whose luma runs from 16 to 235 as in BT.601. The
// decoder returns it as JPEG's type, in which it runs from 0 to 255. Other images stay as they are.
func expandVideoRange(decoded image.Image) image.Image {
	planes, _ := decoded.(*image.YCbCr)
	withAlpha, _ := decoded.(*image.NYCbCrA)
	if withAlpha != nil {
		planes = &withAlpha.YCbCr
	} else if planes == nil {
		return decoded
	}
	const one = 1 << 16
	channel := func(v int32) uint8 { return uint8(min(max(v/one, 0), 255)) }
	converted := image.NewNRGBA(planes.Rect)
	for y := planes.Rect.Min.Y; y < planes.Rect.Max.Y; y++ {
		for x := planes.Rect.Min.X; x < planes.Rect.Max.X; x++ {
			p := planes.YCbCrAt(x, y)
			luma, blue, red := (int32(p.Y)-16)*(one*255/219)+one/2, int32(p.Cb)-128, int32(p.Cr)-128
			// JPEG's 1.402, 0.344, 0.714 and 1.772, times 255/224.
			c := color.NRGBA{channel(luma + 104597*red), channel(luma - 25675*blue - 53279*red), channel(luma + 132201*blue), 255}
			if withAlpha != nil {
				c.A = withAlpha.A[withAlpha.AOffset(x, y)]
			}
			converted.SetNRGBA(x, y, c)
		}
	}
	return converted
}
