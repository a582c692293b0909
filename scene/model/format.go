package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/gltf"
	"github.com/respawn/respawn/scene/model/internal/obj"
	"github.com/respawn/respawn/scene/model/internal/ply"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/stl"
	"github.com/respawn/respawn/scene/model/internal/text"
)

// identify returns the reader for a file. Content counts for more than the extension, which lies.
func identify(f *files.File, extension string) (func(*asset.Builder, *files.File) error, error) {
	raw, err := f.Peek(1024)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, report.Unreadable(err)
	}
	decoded, _ := io.ReadAll(text.Decode(bytes.NewReader(raw))) // reading memory cannot fail
	head := strings.TrimSpace(string(decoded))
	lower := strings.ToLower(head)
	isText := looksLikeText(head)
	switch {
	case f.Size == 0:
		return nil, report.Damaged("the file is empty")
	case bytes.HasPrefix(raw, []byte(gltf.Magic)):
		return gltf.Read, nil
	case stl.FitsBinary(raw, f.Size): // before any signature: its header is free text
		return stl.ReadBinary, nil
	case strings.HasPrefix(lower, "ply\n"), strings.HasPrefix(lower, "ply\r"), strings.HasPrefix(lower, "ply "):
		return ply.Read, nil
	case isText && strings.HasPrefix(head, "{"):
		return gltf.Read, nil
	case isText && strings.HasPrefix(lower, "solid"):
		return stl.ReadText, nil
	}
	if err := refusal(head, extension); err != nil {
		return nil, err
	}
	switch {
	case extension == ".stl" && isText:
		return stl.ReadText, nil
	case extension == ".stl":
		return stl.ReadBinary, nil
	case isText && (extension == ".obj" || regexp.MustCompile(`(?m)^(v|mtllib)[ \t]`).MatchString(head)):
		return obj.Read, nil
	case extension == ".obj":
		return nil, errors.New("this is not text, as a Wavefront OBJ file is; export it again, or save it as UTF-8")
	case extension == ".gltf", extension == ".glb", extension == ".ply":
		return nil, report.Damaged("the file does not begin as a %s file does", extension)
	}
	return nil, errors.New("the format is unknown; export the model as " + report.Formats)
}

// looksLikeText allows a stray control character, and padding at the end. One byte in ten of
// binary data is a control character.
func looksLikeText(head string) bool {
	head = strings.TrimRight(head, "\x00")
	controls := 0
	for _, c := range []byte(head) {
		if c < '\t' || c > '\r' && c < ' ' {
			controls++
		}
	}
	return head != "" && controls <= 1+len(head)/50
}

// refusal returns the error for a file of a known kind that is not read, or nil.
func refusal(head, extension string) error {
	const (
		export     = "choose File > Export > glTF 2.0 to get a GLB"
		viaBlender = "import it into Blender and " + export
		viaCAD     = "open it in its own program or FreeCAD and export a GLB or an STL"
	)
	kinds := []struct {
		name, cure string
		signatures []string // what the file begins with
		extensions string
	}{
		{"a Git LFS pointer, not the model", "run git lfs pull", []string{"version https://git-lfs"}, ""},
		{"a web page, not the model", "download the raw file", []string{"<!DOCTYPE html", "<!doctype html", "<html"}, ""},
		{"an FBX file", viaBlender, []string{"Kaydara FBX", "; FBX"}, ".fbx"},
		{"a COLLADA file", "import it into Blender 4 and " + export, []string{"<COLLADA"}, ".dae .zae"},
		{"a Blender file", "open it in Blender and " + export, []string{"BLENDER"}, ".blend .blend1"},
		{"a USD file", viaBlender, []string{"PXR-USDC", "#usda"}, ".usd .usda .usdc .usdz"},
		{"an Alembic file", viaBlender, []string{"Ogawa"}, ".abc"},
		{"a STEP file", viaCAD, []string{"ISO-10303-21"}, ".step .stp"},
		{"a CAD file", viaCAD, nil, ".iges .igs .dxf .dwg .sldprt .sldasm .f3d .ipt .fcstd .3dm .skp .scad"},
		{"a 3D printing package", "open it in a slicer and export an STL", nil, ".3mf .amf"},
		{"a modelling program's own file", "open it there and export a GLB or an OBJ", nil, ".max .ma .mb .c4d .ztl .lwo .vox"},
		{"a 3DS, OFF, VRML or X3D file", "open it in MeshLab and export an OBJ", []string{"#VRML"}, ".3ds .off .wrl .x3d"},
		{"a point cloud", "turn it into a mesh in MeshLab and export a PLY", []string{"LASF"}, ".las .laz .e57 .pcd .xyz .splat"},
		{"a bare Draco file", "convert it to PLY or OBJ with draco_decoder", []string{"DRACO\x01", "DRACO\x02"}, ".drc"},
		{"a material library", "name the OBJ file that uses it", nil, ".mtl"},
		{"an image", "name the model that uses it", []string{"\x89PNG", "\xff\xd8\xff"}, ".png .jpg .jpeg"},
		{"an archive", "unpack it and name the model inside", []string{"PK\x03\x04", "\x1f\x8b", "Rar!", "7z\xbc\xaf"}, ".zip .gz .rar .7z"},
	}
	if i := strings.Index(head, "<COLLADA"); i >= 0 { // after the XML declaration
		head = head[i:]
	}
	for _, kind := range kinds {
		signed := slices.ContainsFunc(kind.signatures, func(s string) bool { return strings.HasPrefix(head, s) })
		if signed || slices.Contains(strings.Fields(kind.extensions), extension) {
			return fmt.Errorf("this is %s; %s", kind.name, kind.cure)
		}
	}
	return nil
}
