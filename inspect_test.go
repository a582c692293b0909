package main_test

import (
	"encoding/base64"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

func TestInspectListsWhatIsNotRead(t *testing.T) {
	for more, want := range map[string]struct{ json, text string }{
		"":                      {`"unread":[]`, "unread     nothing\n"},
		"\nl 1 2\nlod 1\np 1\n": {`"unread":["points and lines","the OBJ statement lod"]`, "unread     points and lines, the OBJ statement lod\n"},
	} {
		file := writeFile(t, filepath.Join(t.TempDir(), "rock.obj"), tetrahedron+more)
		if stdout, stderr, _ := respawn(t, "-json", "-inspect", file); !strings.Contains(stdout, want.json) {
			t.Error(stdout, stderr)
		}
		if stdout, stderr, _ := respawn(t, "-inspect", file); !strings.HasSuffix(stdout, want.text) {
			t.Error(stdout, stderr)
		}
	}
}

// slidingTriangle is a glTF file whose clip takes a unit triangle 4 along Z in two seconds.
func slidingTriangle(t *testing.T) string {
	var data []byte
	for _, x := range []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 4} {
		bits := math.Float32bits(x)
		data = append(data, byte(bits), byte(bits>>8), byte(bits>>16), byte(bits>>24))
	}
	return writeFile(t, filepath.Join(t.TempDir(), "slide.gltf"), `{"asset":{"version":"2.0"},
		"buffers":[{"byteLength":68,"uri":"data:;base64,`+base64.StdEncoding.EncodeToString(data)+`"}],"bufferViews":[{"byteLength":68}],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3},
			{"bufferView":0,"byteOffset":36,"componentType":5126,"type":"SCALAR","count":2},
			{"bufferView":0,"byteOffset":44,"componentType":5126,"type":"VEC3","count":2}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[{"mesh":0}],
		"animations":[{"name":"Slide","samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}]}`)
}

func TestInspectListsClipsAndMeasuresAPose(t *testing.T) {
	file := slidingTriangle(t)
	for flags, want := range map[string]string{
		"":                             "0    2.00 s  Slide\n",
		"-json":                        `"clips":[{"name":"Slide","seconds":2}]`,
		"-json -clip slide -time 0.5s": `"min":[0,0,1],"max":[1,1,1]`,
		"-clip 0 -time 9s":             "[0 0 4] to [1 1 4]",
		"-clip walk":                   "the model has 0 Slide",
		"-time 1s":                     "add -inspect and -clip",
		"-clip 0 -time 1":              "with its unit",
	} {
		if stdout, stderr, _ := respawn(t, append(strings.Fields(flags), "-inspect", file)...); !strings.Contains(stdout+stderr, want) {
			t.Error(flags, stdout, stderr)
		}
	}
}
