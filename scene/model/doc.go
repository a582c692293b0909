// Package model turns a model file or a built-in shape into plain mesh data. It needs no window
// and no cgo.
//
//   - Read a glTF, GLB, OBJ, STL or PLY file: [ReadFile] from the disk, [Read] from an [io/fs.FS].
//   - Read only some of its named nodes: [ReadFileWith], [ReadWith].
//   - Learn what the file has and the model lacks: the fields Warnings and Unread of [Model].
//   - Get a built-in shape: [Shape], [Shapes].
//   - Centre and size a model: [Model.Fit].
//   - Build its levels of detail: [Model.Levels].
//   - Measure it: [Model.Bounds], [Model.Area], [Model.Triangles], [Model.Bytes], [Model.Images].
package model
