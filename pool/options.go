package pool

import (
	"cmp"
	"fmt"
	"time"
)

// MaxObjects is the most objects that one pool holds.
const MaxObjects = 1 << slotBits

// Policy says what a spawn does when no object is free.
type Policy uint8

// The policies. A pool that recycles refuses if every object is in use, or if the spawn comes from a
// hook of the life that it is recycling.
const (
	Grow          Policy = iota // build one more, up to Max; past that, refuse
	RecycleOldest               // release the oldest object that is not in use, and reuse it
	Refuse                      // return ErrExhausted
)

// Order says which free object a spawn takes.
type Order uint8

// The reuse orders.
const (
	FIFO Order = iota // the one that has been free longest
	LIFO              // the one released last, which is likeliest to be in the processor's cache
)

// Options configures a pool. The zero value is a pool that starts empty and grows.
type Options struct {
	Size      int // objects built up front; all there are, unless the pool grows or is prewarmed
	Max       int // ceiling for growing and prewarming; 0 means MaxObjects
	WhenEmpty Policy
	Order     Order
	Lifetime  time.Duration // every object is released at this age; 0 lets it live
	IdleTrim  time.Duration // objects that were not needed for this long are destroyed; 0 keeps them
	Min       int           // trimming stops at this many objects

	// Unpooled builds an object for every spawn and destroys it on release. Limits, policies, handles
	// and the order of tasks are as before, so a program can measure what pooling buys it.
	Unpooled bool
}

func (o Options) ceiling() int { return cmp.Or(o.Max, MaxObjects) }

func (o Options) validate() error {
	switch {
	case o.Size < 0 || o.Size > MaxObjects:
		return fmt.Errorf("pool: Size is %d; it must lie between 0 and %d", o.Size, MaxObjects)
	case o.Max < 0 || o.Max > MaxObjects:
		return fmt.Errorf("pool: Max is %d; it must lie between 0 and %d", o.Max, MaxObjects)
	case o.ceiling() < o.Size:
		return fmt.Errorf("pool: Max is %d, under the Size of %d", o.Max, o.Size)
	case o.Min < 0 || o.Min > o.ceiling():
		return fmt.Errorf("pool: Min is %d; it must lie between 0 and %d", o.Min, o.ceiling())
	case o.WhenEmpty > Refuse:
		return fmt.Errorf("pool: WhenEmpty is %d; use Grow, RecycleOldest or Refuse", o.WhenEmpty)
	case o.Size == 0 && o.WhenEmpty != Grow:
		return fmt.Errorf("pool: Size is 0, so a pool that does not grow could never spawn")
	case o.Order > LIFO:
		return fmt.Errorf("pool: Order is %d; use FIFO or LIFO", o.Order)
	case o.Lifetime < 0:
		return fmt.Errorf("pool: Lifetime is %v; it must not be negative", o.Lifetime)
	case o.IdleTrim < 0:
		return fmt.Errorf("pool: IdleTrim is %v; it must not be negative", o.IdleTrim)
	}
	return nil
}
