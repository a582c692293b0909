// Package assets holds the built-in scene files and their models, all made for this project.
package assets

import "embed"

//go:generate go run ./internal/creature models/creature.glb

// FS has the scene files in scenes/ and their models in models/.
//
//go:embed scenes models
var FS embed.FS
