package images

import (
	"encoding/binary"
	"image"
	"io"

	"github.com/respawn/respawn/scene/model/internal/rgb"
)

// tga is a Truevision TGA file: true-colour, grey or colour-mapped, raw or run-length encoded.
type tga struct {
	width, height int
	kind          byte
	packed        bool // run-length encoded
	descriptor    byte
	pixelSize     int // bytes
	entrySize     int // of the palette, in bytes
	firstEntry    int
	palette, body []byte
}

const (
	tgaMapped = 1 + iota
	tgaTrueColor
	tgaGrey
)

// parseTGA reads the header, and reports whether it is that of a TGA file.
func parseTGA(data []byte) (tga, bool) {
	const headerSize, packedBit = 18, 8
	if len(data) < headerSize {
		return tga{}, false
	}
	word := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	t := tga{
		kind: data[2] &^ packedBit, packed: data[2]&packedBit != 0,
		firstEntry: word(3), entrySize: (int(data[7]) + 7) / 8,
		width: word(12), height: word(14), pixelSize: (int(data[16]) + 7) / 8, descriptor: data[17],
	}
	start := headerSize + int(data[0])
	end := start + int(data[1])*word(5)*t.entrySize
	if data[1] > 1 || end > len(data) || t.width == 0 || t.height == 0 {
		return tga{}, false
	}
	t.palette, t.body = data[start:end], data[end:]
	switch t.kind {
	case tgaMapped:
		return t, t.pixelSize == 1 && t.entrySize >= 2 && t.entrySize <= 4
	case tgaTrueColor:
		return t, t.pixelSize >= 2 && t.pixelSize <= 4
	}
	return t, t.kind == tgaGrey && t.pixelSize == 1
}

func (t *tga) decode() (*image.NRGBA, error) {
	const longestRun, runBit, rightToLeft, topToBottom = 128, 0x80, 0x10, 0x20
	pixels, body := t.width*t.height, t.body
	cutShort := undecodable("TGA", io.ErrUnexpectedEOF)
	if len(body) < pixels/longestRun {
		return nil, cutShort
	}
	decoded := image.NewNRGBA(image.Rect(0, 0, t.width, t.height))
	for i := 0; i < pixels; {
		count, step := pixels, t.pixelSize
		if t.packed && len(body) > 0 {
			if body[0]&runBit != 0 {
				step = 0
			}
			count, body = min(int(body[0]&^runBit)+1, pixels-i), body[1:]
		}
		size := (count-1)*step + t.pixelSize
		if len(body) < size {
			return nil, cutShort
		}
		for j := range count {
			x, y := (i+j)%t.width, (i+j)/t.width
			if t.descriptor&rightToLeft != 0 {
				x = t.width - 1 - x
			}
			if t.descriptor&topToBottom == 0 {
				y = t.height - 1 - y
			}
			*(*[4]uint8)(decoded.Pix[decoded.PixOffset(x, y):]) = t.color(body[j*step:][:t.pixelSize])
		}
		i, body = i+count, body[size:]
	}
	return decoded, nil
}

func (t *tga) color(pixel []byte) [4]uint8 {
	if t.kind == tgaMapped {
		at := (int(pixel[0]) - t.firstEntry) * t.entrySize
		if at < 0 || at >= len(t.palette) {
			return [4]uint8{3: 255}
		}
		pixel = t.palette[at:][:t.entrySize]
	}
	switch len(pixel) {
	case 1:
		return [4]uint8{pixel[0], pixel[0], pixel[0], 255}
	case 2:
		return rgb.From555(binary.LittleEndian.Uint16(pixel))
	case 3:
		return [4]uint8{pixel[2], pixel[1], pixel[0], 255}
	}
	return [4]uint8{pixel[2], pixel[1], pixel[0], pixel[3]}
}
