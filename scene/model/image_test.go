package model_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"io"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

func withTexture(file string) []string {
	return []string{"m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd t.png", "t.png", file}
}

func encoded(t *testing.T, encode func(io.Writer) error) string {
	t.Helper()
	var b bytes.Buffer
	if err := encode(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestEveryImageFormatComesOutTheRightWayUp(t *testing.T) {
	source := column(opaque(255, 0, 0), opaque(0, 0, 255))
	for name, file := range map[string]string{
		"PNG":           redOverBlue(),
		"GIF":           encoded(t, func(w io.Writer) error { return gif.Encode(w, source, nil) }),
		"BMP":           encoded(t, func(w io.Writer) error { return bmp.Encode(w, source) }),
		"TIFF":          encoded(t, func(w io.Writer) error { return tiff.Encode(w, source, nil) }),
		"TGA":           tgaFile(2, 24, 0, 1, 2, "\xff\x00\x00\x00\x00\xff"),
		"TGA top first": tgaFile(2, 32, 0x28, 1, 2, "\x00\x00\xff\xff\xff\x00\x00\xff"),
		"TGA 16-bit":    tgaFile(2, 16, 0, 1, 2, "\x1f\x00\x00\x7c"),
		"TGA packed":    tgaFile(10, 24, 0, 1, 2, "\x80\xff\x00\x00\x00\x00\x00\xff"),
		"TGA mapped":    little([]uint8{0, 1, 1}, uint16(4), uint16(2), uint8(24), []uint16{0, 0, 1, 2}, []uint8{8, 0, 0, 0, 255, 255, 0, 0, 5, 4}),
	} {
		if got := readClean(t, withTexture(file)...).Images()[0].Pix; !slices.Equal(got, source.Pix) {
			t.Errorf("%s: pixels %v, want %v", name, got, source.Pix)
		}
	}
}

func TestJPEGKeepsItsColour(t *testing.T) {
	file := encoded(t, func(w io.Writer) error { return jpeg.Encode(w, column(opaque(200, 100, 50)), nil) })
	if c := readClean(t, withTexture(file)...).Images()[0].NRGBAAt(0, 0); c.R-197 > 6 || c.G-97 > 6 || c.B-47 > 6 || c.A != 255 {
		t.Errorf("pixel %v", c)
	}
}

// solidWebP returns a lossless WebP file of one pixel: five prefix codes of one symbol each.
func solidWebP(c color.NRGBA) string {
	stream, at := make([]byte, 14), 8
	stream[0] = 0x2f
	put := func(value uint8, bits int) {
		for i := range bits {
			stream[at/8] |= value >> i & 1 << (at % 8)
			at++
		}
	}
	put(0, 14+14+1+3+1+1+1) // size, alpha hint, version, and no transform, cache or meta codes
	for _, symbol := range []uint8{c.G, c.R, c.B, c.A, 0} {
		put(0b101, 3)
		put(symbol, 8)
	}
	return "RIFF" + little(uint32(12+len(stream))) + "WEBPVP8L" + little(uint32(len(stream))) + string(stream)
}

func TestAlphaIsNotPremultiplied(t *testing.T) {
	c := color.NRGBA{255, 0, 0, 51}
	for _, file := range []string{pngOf(image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{c})), solidWebP(c)} {
		wantEqual(t, "pixel", readClean(t, withTexture(file)...).Images()[0].NRGBAAt(0, 0), c)
	}
}

func TestEqualImagesAreOneWithOneSum(t *testing.T) {
	m := readClean(t, "m.obj", texturedOBJ, "m.mtl", "newmtl a\nmap_Kd a.png\nmap_Ke b.png", "a.png", redOverBlue(), "b.png", redOverBlue())
	wantEqual(t, "images", len(m.Images()), 1)
	wantEqual(t, "sum in another model", read(t, withTexture(redOverBlue())...).Images()[0].Sum, m.Images()[0].Sum)
	if read(t, withTexture(solidWebP(opaque(1, 2, 3)))...).Images()[0].Sum == m.Images()[0].Sum {
		t.Error("different images have one sum")
	}
}

func TestImageBombsAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	claiming := func(width, height uint32) string {
		header := "IHDR" + pack(binary.BigEndian, width, height, []uint8{8, 6, 0, 0, 0})
		return redOverBlue()[:12] + header + pack(binary.BigEndian, crc32.ChecksumIEEE([]byte(header))) + redOverBlue()[33:]
	}
	for want, file := range map[string]string{
		`texture "t.png": 16385x1 is over the limit of 16384`: claiming(16385, 1),
		"16384x16384 in":                claiming(16384, 16384),
		"65535x65535 is over the limit": tgaFile(10, 32, 0, 65535, 65535, ""),
	} {
		if n := allocated(func() { wantError(t, want, withTexture(file)...) }); n > 1<<20 {
			t.Errorf("%s: allocated %d bytes", want, n)
		}
	}
}

func TestTransparentPixelsKeepTheirColour(t *testing.T) {
	hidden, faint := color.NRGBA{200, 100, 50, 0}, color.NRGBA{200, 100, 50, 1}
	area := image.Rect(0, 0, 2, 1)
	paletted, deep := image.NewPaletted(area, color.Palette{hidden, faint}), image.NewNRGBA64(area)
	paletted.Pix[1] = 1
	deep.SetNRGBA64(0, 0, color.NRGBA64{200 * 257, 100 * 257, 50 * 257, 0})
	deep.SetNRGBA64(1, 0, color.NRGBA64{200 * 257, 100 * 257, 50 * 257, 257})
	for name, file := range map[string]string{
		"palette PNG": pngOf(paletted),
		"16-bit PNG":  pngOf(deep),
		"16-bit TIFF": encoded(t, func(w io.Writer) error { return tiff.Encode(w, deep, nil) }),
		"TGA":         tgaFile(2, 32, 8, 2, 1, "\x32\x64\xc8\x00\x32\x64\xc8\x01"),
	} {
		i := readClean(t, withTexture(file)...).Images()[0]
		wantEqual(t, name, [2]color.NRGBA{i.NRGBAAt(0, 0), i.NRGBAAt(1, 0)}, [2]color.NRGBA{hidden, faint})
	}
	// One pixel of the first of two global colours, which a control block makes transparent.
	const gif = "GIF89a\x01\x00\x01\x00\x80\x00\x00\xc8\x64\x32\x00\x00\x00!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02\x44\x01\x00;"
	wantEqual(t, "GIF", readClean(t, withTexture(gif)...).Images()[0].NRGBAAt(0, 0), hidden)
}

func TestLossyWebPReachesBlackAndWhite(t *testing.T) {
	for name, alpha := range map[string]uint8{"lossy.webp": 255, "lossy-alpha.webp": 51} {
		i := readClean(t, withTexture(fixture(t, name))...).Images()[0]
		wantEqual(t, "black", i.NRGBAAt(8, 8), color.NRGBA{0, 0, 0, alpha})
		wantEqual(t, "white", i.NRGBAAt(24, 8), color.NRGBA{255, 255, 255, alpha})
		if c := i.NRGBAAt(40, 8); c.R-198 > 4 || c.G-98 > 4 || c.B-48 > 4 {
			t.Errorf("%s: pixel %v, want 200 100 50", name, c)
		}
	}
}
