// Package report words the errors and gathers the warnings of a read.
package report

import (
	"errors"
	"fmt"
	"io/fs"
)

// Damaged returns the error for a file that breaks its format's rules.
func Damaged(format string, args ...any) error {
	return fmt.Errorf(format+"; export or download the model again", args...)
}

// NoTriangles returns the error for a well-formed file that holds something else.
func NoTriangles(content string) error {
	return fmt.Errorf("no triangles: the file holds %s; turn it into a mesh in Blender or MeshLab and export a GLB", content)
}

// Unreadable returns the error for a failure of the file system, without the path said twice.
func Unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%w; check the path and that you may read it", err)
}

// Formats names the formats that are read.
const Formats = "glTF, GLB, OBJ, STL or PLY"
