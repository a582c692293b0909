//go:build unix

package main_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shell runs a script in a folder. In it, respawn is the real program.
func shell(t *testing.T, folder, script string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.Command("sh", "-c", `respawn() { "$0" "$@"; }; `+script, binary)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func TestAnOutputToAnOpenFileIsAddedToIt(t *testing.T) {
	const csv, summary = `frame,ms,collections\n1,.*\n2,.*\n3,.*\n`, `cubes, pooled, 3 frames(.*\n)+`
	for redirection, want := range map[string]string{
		"-csv /dev/stdout >> log":                          "old\n" + csv + summary,
		"-csv - >> log":                                    "old\n" + csv + summary,
		"-csv log >> log":                                  "old\n" + csv + summary,
		"-csv link >> log":                                 "old\n" + csv + summary,
		"-csv /dev/stdout > log":                           csv + summary,
		"-csv - | cat >> log":                              "old\n" + csv + summary,
		"-csv /dev/stderr 2>> log":                         "old\n" + csv,
		"-csv /dev/fd/3 3>> log":                           "old\n" + csv,
		"-csv - -dump - >> log":                            `old\n([-\d. ]+\n){150}` + csv + summary,
		"-csv - -compare -runs 1 -modes ecs,ecs >> log":    `old\nmode,run,frame,ms,collections\n(ecs.*\n){6}cubes: (.*\n)+`,
		"-bench /dev/stdout -runs 1 -modes ecs,ecs >> log": `old\ngoos: (.*\n)+Benchmark.*\ncubes: (.*\n)+`,
	} {
		folder := t.TempDir()
		_, stderr, status := shell(t, folder, "echo old > log; ln -s /dev/stdout link; respawn -headless -frames 3 "+redirection)
		got := readFile(t, filepath.Join(folder, "log"))
		if files, _ := os.ReadDir(folder); status != 0 || len(files) != 2 || !regexp.MustCompile("^"+want+"$").Match(got) {
			t.Errorf("%s: status %d, files %v, %s\n%.400s", redirection, status, files, stderr, got)
		}
	}
}

func TestAFileThatWasRedirectedForReadingIsNotWritten(t *testing.T) {
	folder := t.TempDir()
	_, stderr, status := shell(t, folder, "echo old > notes; respawn -headless -frames 3 -csv /dev/stdin < notes")
	if got := readFile(t, filepath.Join(folder, "notes")); status != 1 || string(got) != "old\n" {
		t.Errorf("status %d, %s%s", status, stderr, got)
	}
}

func TestAPictureHasStdoutToItself(t *testing.T) {
	stdout, stderr, _ := respawn(t, "-frames", "1", "-window", "64x48", "-screenshot", "-")
	rest := strings.NewReader(stdout)
	if _, err := png.Decode(rest); err != nil || rest.Len() > 0 || !strings.Contains(stderr, "1 frames, 64x48 on ") {
		t.Errorf("%v, %d bytes after it\n%s", err, rest.Len(), stderr)
	}
	if _, stderr, status := respawn(t, "-screenshot", "-", "-csv", "/dev/stdout"); status != 2 || !strings.Contains(stderr, "named twice") {
		t.Errorf("status %d, %s", status, stderr)
	}
}

func TestNoOutputReplacesAFileThatWasRead(t *testing.T) {
	folder := t.TempDir()
	var texture bytes.Buffer
	if err := png.Encode(&texture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	inputs := map[string]string{
		"mine":     "format = 1\npool = [{name = 'a', size = 5}, {name = 'b', size = 5, model = 'rock.obj'}]",
		"rock.obj": "mtllib rock.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
		"rock.mtl": "newmtl m\nmap_Kd skin.png\n",
		"skin.png": texture.String(),
	}
	for name, text := range inputs {
		writeFile(t, filepath.Join(folder, name), text)
	}
	shell(t, folder, "ln -s rock.mtl soft; ln skin.png hard; ln -s . here")
	for _, flag := range []string{"-csv", "-dump", "-screenshot", "-animation", "-cpuprofile", "-memprofile", "-report", "-bench", "-compare -csv"} {
		for _, path := range []string{"mine", "rock.obj", "rock.mtl", "skin.png", "soft", "hard", "here/./mine", `"$PWD"/rock.mtl`} {
			if _, stderr, status := shell(t, folder, "respawn -frames 1 -scene mine "+flag+" "+path); status != 2 || !strings.Contains(stderr, "would replace it") {
				t.Errorf("%s %s: status %d, %s", flag, path, status, stderr)
			}
		}
	}
	for name, text := range inputs {
		if string(readFile(t, filepath.Join(folder, name))) != text {
			t.Errorf("%s has changed", name)
		}
	}
	if _, stderr, status := shell(t, folder, "respawn -headless -frames 1 -scene cubes -model cube -csv cubes -dump cube"); status != 0 {
		t.Errorf("what is built in is no file: %s", stderr)
	}
}
