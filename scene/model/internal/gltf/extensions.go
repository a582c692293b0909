package gltf

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/qmuntal/gltf/ext/specular"
	"github.com/qmuntal/gltf/ext/texturetransform"
	"github.com/qmuntal/gltf/ext/unlit"
)

const (
	extDraco        = "KHR_draco_mesh_compression"
	extMeshoptEXT   = "EXT_meshopt_compression"
	extMeshoptKHR   = "KHR_meshopt_compression"
	extWebP         = "EXT_texture_webp"
	extInstancing   = "EXT_mesh_gpu_instancing"
	extVisibility   = "KHR_node_visibility"
	extGlow         = "KHR_materials_emissive_strength"
	extTransmission = "KHR_materials_transmission"
	extClearcoat    = "KHR_materials_clearcoat"
	extSheen        = "KHR_materials_sheen"
	extLights       = "KHR_lights_punctual"
)

// isRead reports whether an extension has its effect on the model.
func isRead(name string) bool {
	switch name {
	case extDraco, extMeshoptEXT, extMeshoptKHR, extWebP, extInstancing, extVisibility, extGlow, extTransmission, extClearcoat, extSheen,
		"KHR_mesh_quantization", texturetransform.ExtensionName, specular.ExtensionName, unlit.ExtensionName:
		return true
	}
	return false
}

// imageExtension returns the format that a texture extension brings and a command that converts a
// file to PNG, or nothing if it is no such extension or its images are read.
func imageExtension(name string) (format, converter string) {
	switch name {
	case "KHR_texture_basisu":
		return "KTX2", "gltf-transform ktxdecompress"
	case "EXT_texture_avif":
		return "AVIF", "gltf-transform png --formats avif"
	case "MSFT_texture_dds":
		return "DDS", "ImageMagick"
	}
	return "", ""
}

// requireExtension returns an error unless the model is worth seeing with what is read of an
// extension that the file requires: one for materials, textures, lights or animation leaves its shape alone.
func requireExtension(name string) error {
	if format, _ := imageExtension(name); format != "" || isRead(name) {
		return nil
	}
	for _, prefix := range [...]string{"KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_animation_"} {
		if strings.HasPrefix(name, prefix) {
			return nil
		}
	}
	return fmt.Errorf("the file needs the extension %.100s, which is not supported; export a GLB without it", name)
}

// ignoreExtensions lists those of the extensions that are not read.
func (r *reader) ignoreExtensions(names []string) {
	for _, name := range names {
		switch format, _ := imageExtension(name); {
		case format != "":
			r.Ignore(format + " textures")
		case name == extLights:
			r.Ignore("lights")
		case !isRead(name):
			r.Ignore(fmt.Sprintf("%.60s", name))
		}
	}
}

// ignoreUndeclared is ignoreExtensions for those of an element, which a file may have failed to declare.
func ignoreUndeclared[M ~map[string]V, V any](r *reader, extensions M) {
	if len(extensions) > 0 {
		r.ignoreExtensions(slices.Sorted(maps.Keys(extensions)))
	}
}

// ignoreRest lists what the document has beside the scene that was read.
func (r *reader) ignoreRest() {
	d := &r.doc
	r.IgnoreIf(bool(d.Cameras), "cameras")
	r.IgnoreIf(len(d.Scenes.raw) > 1, "other scenes")
	r.IgnoreIf(len(d.Scenes.raw) <= 1 && len(r.meshTallies) < len(d.Meshes.raw), "meshes outside the scene")
	r.ignoreExtensions(d.ExtensionsUsed.value)
	r.ignoreExtensions(d.ExtensionsRequired)
	ignoreUndeclared(r, d.Extensions.value)
}
