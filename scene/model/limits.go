package model

import (
	"errors"
	"fmt"
)

// The limits on one model. docs/models.md lists them.
const (
	maxBytes      = 1 << 30 // the file and all that it refers to
	maxTriangles  = 20_000_000
	maxVertices   = 3 * maxTriangles
	maxSides      = 1_000_000 // of one polygon
	maxLine       = 64 << 20  // bytes
	maxMaterials  = 65_536
	maxLibraries  = 1024 // mtllib statements that differ
	maxImageSide  = 16_384
	maxPixels     = 2 * maxImageSide * maxImageSide // of all images
	maxNodes      = 1_000_000                       // glTF nodes and primitives, counted at each use
	maxJSONValues = 10_000_000                      // each decodes to far more than the two bytes it may take
	maxDepth      = 10_000                          // of glTF nodes
	maxCoordinate = 1e30                            // leaves float32 room for sums
)

// errLimit marks input past a limit, which is an error even where a damaged file is a warning.
var errLimit = errors.New("over the limit")

// tooMany returns the error for a model with more than limit of something.
func tooMany(what string, limit int) error {
	return fmt.Errorf("%w of %d %s; simplify the model, for example with Blender's Decimate modifier", errLimit, limit, what)
}
