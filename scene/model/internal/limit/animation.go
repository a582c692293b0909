package limit

import "fmt"

// The limits on one model's animation, past which it is read as a still one. docs/models.md lists them.
const (
	Clips      = 4096
	KeyNumbers = 32 << 20 // times and components of values, counted at each use
	Joints     = 16_384   // nodes that clips move
	Bones      = 4096
	Channels   = 1024
	Morphs     = 8 << 20 // vertices that channels move, counted for each channel
)

// The limits on one baked clip, past which it is baked more coarsely.
const (
	Frames     = 4096
	FrameBytes = 16 << 20
)

// ExceededByAnimation returns the error for animation with more than limit of something.
func ExceededByAnimation(what string, limit int) error {
	return fmt.Errorf("%w of %d %s", ErrExceeded, limit, what)
}
