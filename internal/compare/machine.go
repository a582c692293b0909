package compare

import (
	"os"
	"runtime"
	"strings"
)

// Machine is where a comparison ran.
type Machine struct {
	CPU   string `json:"cpu,omitempty"` // only Linux tells
	Cores int    `json:"cores"`         // that Go may use
	OS    string `json:"os"`
	Go    string `json:"go"`
}

// ThisMachine describes the machine that the program is on.
func ThisMachine() Machine {
	m := Machine{Cores: runtime.GOMAXPROCS(0), OS: runtime.GOOS + "/" + runtime.GOARCH, Go: runtime.Version()}
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			m.CPU = strings.TrimSpace(name)
			break
		}
	}
	return m
}
