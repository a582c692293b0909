// Package assets holds the built-in scene files, their models and the art of examples/horde, all made for this project.
package assets

import "embed"

//go:generate go run ./internal/creature models/creature.glb
//go:generate go run ./internal/horde horde

// FS has the scene files in scenes/, their models in models/, and the horde's art in horde/.
//
//go:embed scenes models horde
var FS embed.FS
