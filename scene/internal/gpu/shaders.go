package gpu

import (
	"embed"

	"github.com/g3n/engine/renderer/shaders"
)

//go:embed shaders
var shaderFiles embed.FS

// source joins files of the folder shaders.
func source(names ...string) (glsl string) {
	for _, name := range names {
		text, _ := shaderFiles.ReadFile("shaders/" + name) // embedded, and every test builds them
		glsl += string(text)
	}
	return glsl
}

const surfaceShader = "respawn"

// g3n's renderers take their shaders from this registry in AddDefaultShaders, so registering here
// lets a pool draw in a user's program with no set-up.
func init() {
	shaders.AddShader("respawn_vertex", attributeSource()+source("place.glsl", "material.glsl", "shadowed.glsl", "light.glsl", "surface.vert"))
	shaders.AddShader("respawn_fragment", samplerSource()+source("material.glsl", "albedo.glsl", "shadowed.glsl", "light.glsl", "surface.frag"))
	shaders.AddProgram(surfaceShader, "respawn_vertex", "respawn_fragment")
}
