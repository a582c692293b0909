//go:build unix

package outfile_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/respawn/respawn/internal/outfile"
)

func writing(text string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, then)
	}
}

func TestAFileIsReplacedWholeOrLeftAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	var w outfile.Writer
	if err := errors.Join(os.WriteFile("out", []byte("old"), 0o600), os.Symlink("out", "link"), w.Check("link"), w.Check("new")); err != nil {
		t.Fatal(err)
	}
	holds := func(want string) {
		t.Helper()
		got, _ := os.ReadFile("out")
		files, _ := os.ReadDir(".")
		if info, _ := os.Stat("out"); string(got) != want || len(files) != 2 || info.Mode() != 0o600 {
			t.Errorf("%q with mode %v among %v, want %q", got, info.Mode(), files, want)
		}
	}
	if err := w.Write("out", writing("half", io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
	holds("old")
	if err := w.Write("link", writing("new", nil)); err != nil {
		t.Error(err)
	}
	holds("new")
	if !outfile.Same("link", "out") || outfile.Same(os.DevNull, os.DevNull) || w.Write(os.DevNull, writing("x", nil)) != nil {
		t.Error("a link is its target, and a device is written in place")
	}
}

func TestLinksLeadWhereTheSystemSays(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "deep"), os.Symlink("../new", "a/b/dangling"), os.Symlink("loop", "loop")); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{"deep/../new", "deep/dangling", "./a//new"} {
		if !outfile.Same(spelling, "a/new") || outfile.Same(spelling, "new") {
			t.Errorf("%s is a/new", spelling)
		}
	}
	var w outfile.Writer
	err := w.Write("deep/dangling", writing("text", nil))
	if got, _ := os.ReadFile("a/new"); err != nil || string(got) != "text" {
		t.Errorf("%q, %v", got, err)
	}
	for _, path := range []string{"loop", "absent/", "a/new/", "a/new/x", "deep", strings.Repeat("x", 300)} {
		if w.Check(path) == nil {
			t.Errorf("%.20s cannot be written", path)
		}
	}
}
