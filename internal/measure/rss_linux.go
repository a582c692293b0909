package measure

import (
	"fmt"
	"os"
	"strings"
)

// peakRSS does not use getrusage, whose figure a process inherits from its parent on Linux.
func peakRSS() (bytes uint64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &bytes)
	return bytes << 10
}
