package gpu

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/g3n/engine/material"
	"github.com/g3n/engine/renderer/shaders"

	"github.com/respawn/respawn/scene/internal/graph"
)

// extendStockShaders teaches g3n's own shaders to step over the dark lights that pad a scene's, and to
// receive a shadow map when they are built with [Shadowed]. Without either they draw what they did.
func extendStockShaders() {
	loops := regexp.MustCompile(`(?s)for \(int i = 0; i < (DIR|POINT|SPOT)_LIGHTS; [+i]{3}\) \{(.*?)\n    \}`)
	overLive := func(glsl string) string { return loops.ReplaceAllString(glsl, "EACH_${1}_LIGHT${2}\nEND_${1}_LIGHT") }

	shaders.AddInclude("lights", fmt.Sprintf("%s\n#define PADDING_MARK %d\n%s", shaders.IncludeSource("lights"), graph.PaddingMark, shaderFile("padding.glsl")))
	unlit := strings.NewReplacer("noLights = true;", "noLights = noLiveLights();", "noLights = false;", "")
	shaders.AddInclude("phong_model", unlit.Replace(overLive(shaders.IncludeSource("phong_model"))))

	shaders.AddInclude("respawn_sunlight", shaderFile("sunlight.glsl"))
	shadowed := strings.NewReplacer(
		"#include <lights>", "#include <lights>\n"+shaderFile("shadowed.glsl")+"#include <respawn_sunlight>\n",
		"void main() {", "void main() {\n#ifdef SHADOWED\nsunlight = sunlightOn(Position.xyz, Normal);\n#endif")
	for _, name := range []string{"standard_fragment", "physical_fragment"} {
		shaders.AddShader(name, shadowed.Replace(overLive(shaders.ShaderSource(name))))
	}
}

// Receives reports whether a shadow shows on one of the user's materials, and whether that is known.
func Receives(m *material.Material) (receives, known bool) {
	switch m.Shader() {
	case "standard", "physical":
		return m.UseLights()&material.UseLightDirectional != 0, true
	case "basic":
		return false, true
	}
	return false, false
}
