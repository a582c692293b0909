// Package images decodes textures.
package images

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // each of these registers a format with image.Decode
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp" // and so do these
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// Image is a decoded picture, whose rows follow each other without padding.
type Image struct {
	*image.NRGBA
	Sum [32]byte // digest of the encoded file, by which a cache shares equal images
}

// Loader decodes the images of one model, each once and all within the limits.
type Loader struct {
	files    *files.Finder
	log      *report.Log
	images   memo.Map[[32]byte, *Image]
	textures memo.Map[[2]string, *Image] // by folder and reference
	hashed   int64                       // bytes of encoded images so far
	pixels   int                         // decoded so far
}

// NewLoader returns a loader that finds images in f and warns in warnings.
func NewLoader(f *files.Finder, warnings *report.Log) *Loader {
	return &Loader{files: f, log: warnings}
}

// Texture decodes the image that content supplies. One that is missing or damaged gives nil and
// a warning, since the model is still worth seeing; one past a limit is an error.
func (l *Loader) Texture(name string, content func() ([]byte, error)) (*Image, error) {
	var decoded *Image
	data, err := content()
	if l.hashed += int64(len(data)); l.hashed > limit.Bytes { // images may overlap in a glTF buffer
		err = limit.Exceeded("bytes of images", limit.Bytes)
	}
	if err == nil {
		sum := sha256.Sum256(data)
		decoded, err = l.images.Get(sum, func() (*Image, error) {
			pixels, err := l.decodeImage(data)
			return &Image{pixels, sum}, err
		})
	}
	if errors.Is(err, limit.ErrExceeded) {
		return nil, fmt.Errorf("texture %.200q: %w", name, err)
	} else if kind, ok := errors.AsType[unreadFormat](err); ok {
		l.log.IgnoreAndWarn(kind.name+" textures", "texture %.200q is left out: %v", name, err)
		return nil, nil
	} else if err != nil {
		l.log.Warn("texture %.200q is left out: %v", name, err)
		return nil, nil
	}
	return decoded, nil
}

// TextureFile is Texture for a file that is referred to from folder.
func (l *Loader) TextureFile(folder, reference string) (*Image, error) {
	return l.textures.Get([2]string{folder, reference}, func() (*Image, error) {
		return l.Texture(reference, func() ([]byte, error) { return l.files.Content(folder, reference) })
	})
}

func (l *Loader) decodeImage(data []byte) (*image.NRGBA, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		if err := recognize(data); err != nil {
			return nil, err
		}
		tga, ok := parseTGA(data) // it has no signature for image.Decode to know it by
		if !ok {
			return nil, errors.New("it is not a PNG, JPEG, WebP, BMP, TIFF, GIF or TGA image; save it as PNG")
		}
		if err := l.admitImage(tga.width, tga.height, len(data)); err != nil {
			return nil, err
		}
		return tga.decode()
	} else if err != nil {
		return nil, undecodable(format, err)
	}
	if err := l.admitImage(config.Width, config.Height, len(data)); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err == nil && decoded.Bounds().Empty() {
		err = errors.New("no pixels")
	}
	if err != nil {
		return nil, undecodable(format, err)
	}
	switch format {
	case "webp":
		decoded = expandVideoRange(decoded)
	case "gif":
		restoreTransparentColor(decoded, config.ColorModel)
	}
	return toNRGBA(decoded), nil
}

// unreadFormat is the error for an image of a format that is known and not read.
type unreadFormat struct {
	name, tool string
	at         int // where the signature is
	signature  string
}

func (f unreadFormat) Error() string {
	return fmt.Sprintf("%s images are not read; convert it to PNG with %s", f.name, f.tool)
}

// recognize returns the unreadFormat of an image, or nil.
func recognize(data []byte) error {
	for _, f := range [...]unreadFormat{
		{"KTX2", "KTX-Software's ktx extract", 0, "\xabKTX 20"},
		{"AVIF", "avifdec or ImageMagick", 4, "ftypavi"},
		{"DDS", "ImageMagick", 0, "DDS "},
		{"Photoshop", "ImageMagick", 0, "8BPS"},
		{"OpenEXR", "ImageMagick", 0, "v/1\x01"},
	} {
		if bytes.HasPrefix(data[min(f.at, len(data)):], []byte(f.signature)) {
			return f
		}
	}
	return nil
}

func undecodable(format string, err error) error {
	return fmt.Errorf("the %s image cannot be decoded (%w); save it again as PNG", format, err)
}

// admitImage checks the size that an image claims, before a decoder allocates it.
func (l *Loader) admitImage(width, height, encoded int) error {
	// Deflate packs 1,032 bytes into one at best, and a byte holds 8 pixels at most.
	const densest, harmless = 8 * 1032, 4096 * 4096
	const cure = "; scale it down or save it again"
	if width > limit.ImageSide || height > limit.ImageSide {
		return fmt.Errorf("%dx%d is %w of %d pixels a side"+cure, width, height, limit.ErrExceeded, limit.ImageSide)
	}
	pixels := width * height
	if pixels > harmless && pixels/densest > encoded {
		return fmt.Errorf("%dx%d in %d bytes is %w of %d pixels a byte"+cure, width, height, encoded, limit.ErrExceeded, densest)
	}
	if l.pixels += pixels; l.pixels > limit.Pixels {
		return fmt.Errorf("it takes the model %w of %d pixels"+cure, limit.ErrExceeded, limit.Pixels)
	}
	return nil
}
