package gpu

import "github.com/g3n/engine/gls"

const posedDefine, morphsDefine, fadingDefine = "POSED", "MORPHS", "FADING"

// Features are what a pool's shaders do only once it uses them.
type Features struct {
	Posed  bool // objects play clips
	Fading bool // they have an opacity of their own
}

// Extras reports whether each object needs a [cull.Extra].
func (f Features) Extras() bool { return f.Posed || f.Fading }

// Define adds the features to a shader's defines.
func (f Features) Define(defines gls.ShaderDefines) {
	if f.Posed {
		defines.Set(posedDefine, "")
	}
	if f.Fading {
		defines.Set(fadingDefine, "")
	}
}
