package model

// ReadOptions chooses among the named nodes of a file. The zero value reads it whole.
//
// A name stands for every node that has it, with all their descendants. If no node has exactly that
// name, letter case is ignored, then * matches any text, and then commas divide a list of names.
// A name that still finds nothing is an error, and so is a choice that leaves no triangle.
type ReadOptions struct {
	Only    []string // the nodes to take; none takes the whole file
	Without []string // the nodes to leave out of that
}

// Node is a named node of a glTF file's scene, or an object or group of an OBJ file.
type Node struct {
	Name      string
	Parent    int // the index of its nearest named ancestor, which comes before it, or -1
	Triangles int // that the file shows of it and its descendants
	Kept      int // those of them that are in the model
}
