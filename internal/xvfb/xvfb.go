// Package xvfb gives tests a display of their own, so that they neither need nor disturb the user's.
package xvfb

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

// Start starts Xvfb and points DISPLAY at it. On systems without X11 it does nothing.
func Start() (stop func(), err error) {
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
	return stop, os.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}
