package main_test

import (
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
