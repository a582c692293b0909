package gpu

import (
	"embed"
	"fmt"

	"github.com/g3n/engine/renderer/shaders"
)

//go:embed shaders
var shaderFiles embed.FS

// source joins files of the folder shaders, after what all of them use.
func source(names ...string) string {
	glsl := fmt.Appendf(nil, "#define SURFACE_VECTORS %d\n#define ENVIRONMENT_SIDE %d\n#define ENVIRONMENT_LAYERS %d\n",
		surfaceVectors, environmentSide, environmentLayers)
	for _, name := range append([]string{"material.glsl", "fade.glsl"}, names...) {
		glsl = append(glsl, shaderFile(name)...)
	}
	return string(glsl)
}

func shaderFile(name string) string {
	text, _ := shaderFiles.ReadFile("shaders/" + name) // embedded, and every test builds them
	return string(text)
}

func vertexSource(names ...string) string {
	return "#define VERTEX_STAGE\n#define BETWEEN out\n" + attributeSource() + source(append([]string{"pose.glsl", "place.glsl"}, names...)...)
}

func fragmentSource(names ...string) string {
	return "#define BETWEEN in\n" + samplerSource() + source(names...)
}

const phongShader, physicalShader, spriteShader = "respawn", "respawn_physical", "respawn_sprite"

// g3n's renderers take their shaders from this registry in AddDefaultShaders, so registering here
// lets a pool draw in a user's program with no set-up.
func init() {
	extendStockShaders()
	register := func(name, vertex, fragment string, shared ...string) {
		shaders.AddShader(name+"_vertex", vertexSource(append(shared, vertex)...))
		shaders.AddShader(name+"_fragment", fragmentSource(append(shared, fragment)...))
		shaders.AddProgram(name, name+"_vertex", name+"_fragment")
	}
	register(phongShader, "surface.vert", "surface.frag", "albedo.glsl", "shadowed.glsl", "light.glsl")
	register(spriteShader, "sprite.vert", "sprite.frag", "sprite.glsl")
	register(physicalShader, "physical.vert", "physical.frag", "tone.glsl", "albedo.glsl", "shadowed.glsl", "brdf.glsl", "physical.glsl")
}
