package main_test

import (
	"encoding/base64"
	"html"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestANewModuleGetsTheOverlayAndAReportFromTheDocsPageAlone(t *testing.T) {
	_, code, _ := strings.Cut(strings.ReplaceAll(string(readFile(t, "docs/your-program.md")), "\r", ""), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
		return string(out)
	}
	const module = "github.com/respawn/respawn"
	writeFile(t, filepath.Join(dir, "main.go"), code)
	writeFile(t, filepath.Join(dir, "go.sum"), string(readFile(t, "go.sum")))
	// The checkout's own requirements stand for those that go mod tidy would look up.
	writeFile(t, filepath.Join(dir, "go.mod"), string(readFile(t, "go.mod")))
	run("go", "mod", "edit", "-module=mygame", "-require="+module+"@v0.0.0", "-replace="+module+"="+checkout)
	run("go", "build", "-o", "mygame.exe", ".")

	text := run(filepath.Join(dir, "mygame.exe"), "-report", "r.html", "-runs", "1", "-frames", "3")
	page := html.UnescapeString(string(readFile(t, filepath.Join(dir, "r.html"))))
	// 180 a second that live for 2 s and for 1 s, and a tenth.
	sizes := regexp.MustCompile(`Use (39\d|40\d) for "tori" \(now 1,000, peak 36\d\), (19\d|20\d) for "sparks" \(now 100, peak 18\d\)`)
	for name, output := range map[string]string{"text": strings.Join(strings.Fields(text), " "), "page": page} {
		for _, want := range []string{"mygame", "All 2 runs ended with the same counts", "Against plain g3n", "instanced", "levels of detail"} {
			if !strings.Contains(output, want) || !sizes.MatchString(output) {
				t.Fatalf("the %s lacks %q or the sizes\n%s", name, want, text)
			}
		}
	}

	_, encoded, _ := strings.Cut(page, "data:image/png;base64,")
	encoded, _, _ = strings.Cut(encoded, `"`)
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	// The game's one light is orange, so whatever is blue or white is the overlay's.
	var game, overlay int
	for at := (image.Point{}); at.Y < picture.Bounds().Dy(); at.Y++ {
		for at.X = range picture.Bounds().Dx() {
			if r, _, b, _ := picture.At(at.X, at.Y).RGBA(); b > 0x8000 {
				overlay++
			} else if r > 0x8000 && b == 0 {
				game++
			}
		}
	}
	if game < 500 || overlay < 500 {
		t.Errorf("%d pixels of the game and %d of the overlay", game, overlay)
	}
}
