package pool

import "strconv"

// Reason says why a life ended. The zero Reason is none.
type Reason uint8

// The reasons. What is owned by an object that is Cleared or Closed has that reason too.
const (
	Released   Reason = iota + 1 // by Release, or because a spawn hook panicked
	Recycled                     // to make room for a spawn
	Expired                      // by Lifetime or ReleaseAfter
	Finished                     // by ReleaseWhen
	OwnerEnded                   // its owner's life ended
	Cleared                      // by ReleaseAll
	Closed                       // by Close

	byOwner Reason = 1 << 7 // added to the reason of the first owner, for those that end with it
)

// Reason tells a despawn hook why the life that h names has ended. Before its
// exit, and once its slot is free, it returns 0.
func (h Handle) Reason() Reason {
	if h.pool == nil || !h.pool.lasts(h.life+generation) {
		return 0
	}
	at := h.pool.at(h.life.slot())
	if at.state != leaving {
		return 0
	}
	return at.reason.public()
}

func (r Reason) public() Reason {
	if first := r &^ byOwner; first == r || first == Cleared || first == Closed {
		return first
	}
	return OwnerEnded
}

func (r Reason) String() string {
	names := [...]string{"none", "released", "recycled", "expired", "finished", "owner ended", "cleared", "closed"}
	if int(r) >= len(names) {
		return "Reason(" + strconv.Itoa(int(r)) + ")"
	}
	return names[r]
}
