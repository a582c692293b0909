//go:build !linux

package measure

import "math"

// FreeMemory returns how much more this process may have, at most. macOS and Windows add swap as
// it is needed, so no amount is sure not to fit.
func FreeMemory() Memory { return Memory{math.Inf(1), math.Inf(1)} }
