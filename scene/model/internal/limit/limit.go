// Package limit states how large a model may be.
package limit

import (
	"errors"
	"fmt"
)

// The limits on one model. docs/models.md lists them.
const (
	Bytes      = 1 << 30 // the file and all that it refers to
	Triangles  = 20_000_000
	Vertices   = 3 * Triangles
	Sides      = 1_000_000 // of one polygon
	LineBytes  = 64 << 20  // bytes
	Materials  = 65_536
	Libraries  = 1024 // mtllib statements that differ
	ImageSide  = 16_384
	Pixels     = 2 * ImageSide * ImageSide // of all images
	Nodes      = 1_000_000                 // glTF nodes and primitives, counted at each use
	JSONValues = 10_000_000                // each decodes to far more than the two bytes it may take
	Depth      = 10_000                    // of glTF nodes
	Coordinate = 1e30                      // leaves float32 room for sums
)

// ErrExceeded marks input past a limit, which is an error even where a damaged file is a warning.
var ErrExceeded = errors.New("over the limit")

// Exceeded returns the error for a model with more than limit of something.
func Exceeded(what string, limit int) error {
	return fmt.Errorf("%w of %d %s; simplify the model, for example with Blender's Decimate modifier", ErrExceeded, limit, what)
}
