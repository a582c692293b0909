// Package testgl is what the tests with real GL share.
package testgl

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Display starts Xvfb and points DISPLAY at it, so that tests neither need nor disturb the user's
// display. On systems without X11 it does nothing. It also has Mesa, here and in the programs that a
// test starts, hold to the rules of GL 3.3 that a later extension relaxes.
func Display() (stop func(), err error) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return func() {}, nil
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting Xvfb, which `make test` installs: %w", err)
	}
	stop = func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		stop()
		return nil, fmt.Errorf("waiting for Xvfb: %w", err)
	}
	return stop, errors.Join(
		os.Setenv("DISPLAY", ":"+strings.TrimSpace(number)),
		os.Setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_ES2_compatibility"),
	)
}

// Objects asks GL how many buffers, textures, vertex arrays and framebuffers exist.
func Objects() int {
	return names(gl.IsBuffer) + names(gl.IsTexture) + names(gl.IsVertexArray) + names(gl.IsFramebuffer) + names(gl.IsRenderbuffer)
}

// Programs asks GL how many programs and shaders exist.
func Programs() int { return names(gl.IsProgram) + names(gl.IsShader) }

func names(exists func(uint32) bool) (n int) {
	for name := range uint32(1 << 17) { // drivers count up from 1
		if exists(name) {
			n++
		}
	}
	return n
}

// LiveHeap returns the bytes that survive a collection.
func LiveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
