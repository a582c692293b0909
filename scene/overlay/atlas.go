package overlay

import (
	"image"
	"image/color"

	"github.com/go-gl/gl/v3.3-core/gl"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const atlasCells = 24 // along each side

// An atlas holds the glyphs of one size in a grid. Its first cell is for plain boxes, the next are
// printable ASCII, and others are added when a name or a message first needs them.
type atlas struct {
	font    *opentype.Font
	face    font.Face
	size    int
	cell    image.Point
	pixels  *image.Alpha
	others  map[rune]int
	texture uint32
	stale   bool
}

func (a *atlas) init() (err error) {
	gl.GenTextures(1, &a.texture)
	a.font, err = opentype.Parse(gomono.TTF)
	return err
}

func (a *atlas) resize(size int) {
	a.face, _ = opentype.NewFace(a.font, &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingFull}) // it takes any size
	advance, _ := a.face.GlyphAdvance('0')
	a.size, a.cell, a.others = size, image.Pt(advance.Round(), size*5/4+1), map[rune]int{}
	a.pixels = image.NewAlpha(image.Rectangle{Max: a.cell.Mul(atlasCells)})
	a.pixels.SetAlpha(0, 0, color.Alpha{255})
	for r := '!'; r <= '~'; r++ {
		a.paint(r, int(r-' '))
	}
}

func (a *atlas) corner(cell int) image.Point {
	return image.Pt(cell%atlasCells*a.cell.X, cell/atlasCells*a.cell.Y)
}

func (a *atlas) paint(r rune, cell int) {
	at := a.corner(cell)
	within := a.pixels.SubImage(image.Rectangle{at, at.Add(a.cell)}).(*image.Alpha)
	(&font.Drawer{Dst: within, Src: image.Opaque, Face: a.face, Dot: fixed.P(at.X, at.Y+a.size)}).DrawString(string(r))
	a.stale = true
}

func (a *atlas) glyph(r rune) [2]int16 {
	cell := int(r - ' ')
	if r > '~' {
		var known bool
		if cell, known = a.others[r]; !known {
			if cell = '~' - ' ' + 1 + len(a.others); cell == atlasCells*atlasCells {
				return a.glyph('?')
			}
			a.others[r] = cell
			a.paint(r, cell)
		}
	}
	at := a.corner(cell)
	return [2]int16{int16(at.X), int16(at.Y)}
}

func (a *atlas) bind() {
	gl.BindTexture(gl.TEXTURE_2D, a.texture)
	if a.stale {
		a.stale = false
		size := a.pixels.Rect.Max // 24 cells wide, so its rows are aligned as GL expects
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, int32(size.X), int32(size.Y), 0, gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(a.pixels.Pix))
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	}
}
