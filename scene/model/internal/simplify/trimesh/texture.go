package trimesh

import (
	"encoding/binary"
	"image"
	"math"
	"sync"
)

// Texture is an image and the way to sample it.
type Texture struct {
	*Mipmaps
	WrapU, WrapV Wrap
	SecondUVs    bool
	Transform    [2][3]float32 // zero for none
}

// Corners returns where those of a triangle lie in the texture.
func (t *Texture) Corners(m *Mesh, triangle Triangle) (uvs [3][2]float32) {
	for k, index := range triangle {
		vertex := &m.Vertices[index]
		u, v := vertex.U, vertex.V
		if t.SecondUVs {
			u, v = vertex.SecondU, vertex.SecondV
		}
		if to := &t.Transform; *to != ([2][3]float32{}) {
			u, v = to[0][0]*u+to[0][1]*v+to[0][2], to[1][0]*u+to[1][1]*v+to[1][2]
		}
		uvs[k] = [2]float32{u, v}
	}
	return uvs
}

// Wrap says how a texture continues past its edge.
type Wrap uint8

// The wrapping modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Mipmaps is an image at every halving of its size, as GL minifies it. A small object shows the last
// few, in which the charts of an atlas run together and a cut-out fills up or vanishes.
type Mipmaps struct {
	Width, Height float32
	levels        func() []mipmap
}

type mipmap struct {
	pixels        []uint8
	width, height int
}

// NewMipmaps returns the mipmaps of an image, which are made when they are first sampled.
func NewMipmaps(img *image.NRGBA) *Mipmaps {
	full := mipmap{img.Pix, img.Rect.Dx(), img.Rect.Dy()}
	return &Mipmaps{float32(full.width), float32(full.height), sync.OnceValue(func() []mipmap {
		const maxSide = 256 // no picture drawn here shows more
		levels := []mipmap{full}
		for last := full; last.width > 1 || last.height > 1; {
			halvings := 1
			for max(last.width, last.height)>>halvings > maxSide {
				halvings++
			}
			last = last.reduced(halvings)
			for range halvings {
				levels = append(levels, last)
			}
		}
		return levels
	})}
}

// reduced averages four pixels for each that it returns, however many that one covers.
func (m mipmap) reduced(halvings int) mipmap {
	out := mipmap{width: max(m.width>>halvings, 1), height: max(m.height>>halvings, 1)}
	out.pixels = make([]uint8, 4*out.width*out.height)
	step := m.width << 16 / out.width
	right, down := 4*min(1<<(halvings-1), m.width/2), 4*m.width*min(1<<(halvings-1), m.height/2)
	for y := range out.height {
		from, to := m.pixels[4*m.width*(y*m.height/out.height):], out.pixels[4*out.width*y:]
		for x := range out.width {
			at := 4 * (x * step >> 16)
			sum := (spread(from[at:]) + spread(from[at+right:]) + spread(from[at+down:]) + spread(from[at+right+down:]) + 0x0002000200020002) >> 2 & lanes
			binary.LittleEndian.PutUint32(to[4*x:], uint32(sum|sum>>24))
		}
	}
	return out
}

const lanes = 0x00ff00ff00ff00ff

// spread gives a pixel's red, blue, green and alpha 16 bits each, so that one sum adds all four.
func spread(pixel []uint8) uint64 {
	v := uint64(binary.LittleEndian.Uint32(pixel))
	return (v | v<<24) & lanes
}

// At returns the colour of a pixel whose side, in texels, is the root of sideSquared. It filters trilinearly.
func (t *Texture) At(u, v, sideSquared float32) Color {
	levels := t.levels()
	// The bits of a float are nearly its logarithm. This is that of the side, times 256.
	level := min(max(int(math.Float32bits(sideSquared)>>16&0x7fff)-127<<7+5, 0), (len(levels)-1)<<8)
	c := t.bilinear(&levels[level>>8], u, v)
	if level&255 != 0 {
		c = blend(c, t.bilinear(&levels[level>>8+1], u, v), uint64(level&255))
	}
	return ColorOf([4]uint8{uint8(c), uint8(c >> 32), uint8(c >> 16), uint8(c >> 48)})
}

func (t *Texture) bilinear(m *mipmap, u, v float32) uint64 {
	x0, x1, right := t.WrapU.between(u, m.width)
	y0, y1, down := t.WrapV.between(v, m.height)
	top, bottom := m.pixels[4*m.width*y0:], m.pixels[4*m.width*y1:]
	return blend(blend(spread(top[4*x0:]), spread(top[4*x1:]), right), blend(spread(bottom[4*x0:]), spread(bottom[4*x1:]), right), down)
}

func blend(a, b, share uint64) uint64 {
	return (a*(256-share) + b*share + 0x0080008000800080) >> 8 & lanes
}

// between returns the two of n pixels that lie round a coordinate, and the second's share of 256.
func (w Wrap) between(at float32, n int) (first, second int, share uint64) {
	fixed := int(at*float32(n)*256) - 128
	first, second = fixed>>8, fixed>>8+1
	if first < 0 || second >= n {
		first, second = w.pixel(first, n), w.pixel(second, n)
	}
	return first, second, uint64(fixed & 255)
}

func (w Wrap) pixel(i, n int) int {
	switch w {
	case Clamp:
		return min(max(i, 0), n-1)
	case Mirror:
		i = Repeat.pixel(i, 2*n)
		return min(i, 2*n-1-i)
	default:
		if i %= n; i < 0 {
			i += n
		}
		return i
	}
}
