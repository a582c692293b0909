package watch_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/respawn/respawn/internal/watch"
)

func TestASaveIsSeenThroughLinksAndNewFoldersAndNothingElseIs(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(name string) { check(os.WriteFile(name, []byte("x"), 0o666)) }
	check(os.Mkdir("art", 0o777))
	write("art/real.obj")
	if err := os.Symlink("art/real.obj", "link.obj"); err != nil {
		t.Skip(err)
	}
	w, err := watch.New()
	check(err)
	defer w.Close()
	files := []string{"link.obj", "new/deep/a.png"}
	for _, step := range []struct {
		what string
		do   func()
		want string
	}{
		{"writing the target", func() { write("art/real.obj") }, "link.obj"},
		{"deleting it", func() { check(os.Remove("art/real.obj")) }, "link.obj"},
		{"making it again", func() { write("art/real.obj") }, "link.obj"},
		{"making the folders", func() { write("other"); check(os.Chmod("link.obj", 0o600)); check(os.MkdirAll("new/deep", 0o777)) }, "new/deep/a.png"},
		{"making the file", func() { write("new/deep/a.png") }, "new/deep/a.png"},
		{"moving its folder", func() { check(os.Rename("new/deep", "old")) }, "new/deep/a.png"},
	} {
		check(w.Set(files, time.Now()))
		step.do()
		got := w.Saved()
		for deadline := time.Now().Add(10 * time.Second); got == nil && time.Now().Before(deadline); got = w.Saved() {
			time.Sleep(5 * time.Millisecond)
		}
		if !slices.Equal(got, []string{step.want}) {
			t.Errorf("%s: %q", step.what, got)
		}
	}
}

func TestASaveBetweenReadingAndWatchingIsNotLost(t *testing.T) {
	file := t.TempDir() + "/a.toml"
	w, err := watch.New()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	_ = w.Set([]string{file}, time.Now().Add(-time.Second))
	time.Sleep(200 * time.Millisecond)
	if got := w.Saved(); !slices.Equal(got, []string{file}) || w.Saved() != nil {
		t.Errorf("%q", got)
	}
}
