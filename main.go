// Command respawn shows and measures object pooling in the g3n scene graph. Run it with -h.
package main

import (
	"os"
	"runtime"

	"github.com/respawn/respawn/internal/app"
)

// macOS lets only the first thread open windows, and init is the last moment that is sure to be on it.
func init() { runtime.LockOSThread() }

func main() { os.Exit(app.Main(os.Args[1:], os.Stdout, os.Stderr)) }
