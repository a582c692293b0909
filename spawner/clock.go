package spawner

import "time"

// StepsPerSecond is the rate of the simulation, whatever the display's.
const StepsPerSecond = 60

// Step is the length of a step, rounded up so that 60 of them reach a timer set to one second.
const Step = (time.Second + StepsPerSecond - 1) / StepsPerSecond

const (
	stall    = 500 * time.Millisecond // a longer frame was a dragged window or a suspend
	maxSteps = 8                      // more would make a slow frame slower still
)

// Clock turns the time between frames into fixed steps. The zero value is ready.
type Clock struct{ owed time.Duration }

// Advance returns the number of steps to take for a frame that lasted elapsed. A stall counts as
// one step, and under 7.5 frames a second the simulation slows down instead of catching up.
func (c *Clock) Advance(elapsed time.Duration) (steps int) {
	if elapsed > stall {
		elapsed = Step
	}
	c.owed += max(elapsed, 0)
	steps = int(c.owed / Step)
	c.owed %= Step
	return min(steps, maxSteps)
}

// Blend returns how far the display is between the last two steps, from 0 to 1.
func (c *Clock) Blend() float32 { return float32(c.owed) / float32(Step) }
