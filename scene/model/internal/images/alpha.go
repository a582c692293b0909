package images

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"slices"
)

// WithAlpha returns base, or white for nil, with the alpha that mask gives: its own alpha, or its
// brightness if it has none.
func (l *Loader) WithAlpha(base, mask *Image) (*Image, error) {
	if base == mask {
		return base, nil
	}
	size, digests := mask.Rect.Size(), mask.Sum[:]
	if base != nil {
		size, digests = base.Rect.Size(), slices.Concat(digests, base.Sum[:])
	}
	sum := sha256.Sum256(digests)
	return l.images.Get(sum, func() (*Image, error) {
		if err := l.admitImage(size.X, size.Y, size.X*size.Y); err != nil {
			return nil, err
		}
		joined := &image.NRGBA{Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
		if base != nil {
			joined.Pix = slices.Clone(base.Pix)
		} else {
			joined.Pix = bytes.Repeat([]byte{255}, 4*size.X*size.Y)
		}
		channel := 3
		if mask.Opaque() {
			channel = 1 // green
		}
		for y := range size.Y {
			for x := range size.X {
				from := mask.PixOffset(x*mask.Rect.Dx()/size.X, y*mask.Rect.Dy()/size.Y)
				joined.Pix[joined.PixOffset(x, y)+3] = mask.Pix[from+channel]
			}
		}
		return &Image{joined, sum}, nil
	})
}

// WithCutoff returns base with an alpha of 255 where its own is at least cutoff, and of 0 elsewhere.
func (l *Loader) WithCutoff(base *Image, cutoff uint8) (*Image, error) {
	sum := sha256.Sum256(fmt.Append(nil, base.Sum, cutoff))
	return l.images.Get(sum, func() (*Image, error) {
		if base.Opaque() {
			return base, nil
		}
		size := base.Rect.Size()
		if err := l.admitImage(size.X, size.Y, size.X*size.Y); err != nil {
			return nil, err
		}
		cut := &image.NRGBA{Pix: slices.Clone(base.Pix), Stride: base.Stride, Rect: base.Rect}
		for at := 3; at < len(cut.Pix); at += 4 {
			cut.Pix[at] = Cut(cut.Pix[at], cutoff)
		}
		return &Image{cut, sum}, nil
	})
}

// Cut returns 255 for an alpha that is at least cutoff, and else 0.
func Cut(alpha, cutoff uint8) uint8 {
	if alpha < cutoff {
		return 0
	}
	return 255
}
