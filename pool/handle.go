package pool

import "errors"

// The errors that a running pool returns.
var (
	ErrExhausted = errors.New("pool: exhausted: raise Size or Max, or choose another WhenEmpty")
	ErrStale     = errors.New("pool: the handle names no live object of this pool")
	ErrClosed    = errors.New("pool: closed")
)

// A life is a slot's index in the low bits and its generation in the other 40, which last for
// 35 years at a thousand reuses of one slot a second. Generations start at 1, so 0 is no life.
type life uint64

const (
	slotBits   = 24
	generation = life(1) << slotBits
)

func (l life) slot() int32 { return int32(l & (generation - 1)) }

// Handle names one life of one object. When that life ends the handle is stale, and every operation
// refuses it. The zero Handle is always stale. Handles can be compared and used as map keys.
type Handle struct {
	pool *slots
	life life
}

// Alive reports whether the life that h names still lasts.
func (h Handle) Alive() bool { return h.pool != nil && h.pool.lasts(h.life) }

// Slot returns a small index that no other live object of the pool has, for use in side tables.
func (h Handle) Slot() int { return int(h.life.slot()) }

// Life returns which of its slot's lives h names, counting from 1.
func (h Handle) Life() uint64 { return uint64(h.life / generation) }
