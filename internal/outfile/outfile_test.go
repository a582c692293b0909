//go:build unix

package outfile_test

import (
	"errors"
	"io"
	"os"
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
	if err := errors.Join(os.WriteFile("out", []byte("old"), 0o600), os.Symlink("out", "link"), outfile.Check("link"), outfile.Check("new")); err != nil {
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
	if err := outfile.Write("out", writing("half", io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
	holds("old")
	if err := outfile.Write("link", writing("new", nil)); err != nil {
		t.Error(err)
	}
	holds("new")
	if !outfile.Replaces("link", "out") || outfile.Replaces(os.DevNull, os.DevNull) || outfile.Write(os.DevNull, writing("x", nil)) != nil {
		t.Error("a link is its target, and a device is written in place")
	}
}
