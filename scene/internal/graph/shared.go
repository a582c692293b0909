package graph

import "github.com/g3n/engine/core"

const sharedEvent = "respawn.shared"

// Shared is one value for all the pools under one root. The library has no global to keep it in, so
// the root keeps it, in a subscription.
type Shared[T any] struct {
	Value T
	root  *core.Node
	users int
}

// Join returns the value for the graph that n is in now. held is what it last returned, or nil.
func Join[T any](n *core.Node, held *Shared[T]) *Shared[T] {
	root := open(n)
	for root.above() != nil {
		root = root.above()
	}
	if held != nil && held.root == root.core() {
		return held
	}
	held.Leave()
	var s *Shared[T]
	for _, sub := range root.evmap[sharedEvent] {
		s, _ = sub.id.(*Shared[T])
	}
	if s == nil {
		s = &Shared[T]{root: root.core()}
		s.root.SubscribeID(sharedEvent, s, func(string, any) {})
	}
	s.users++
	return s
}

// Leave ends one use, and the value with the last. It does nothing to nil.
func (s *Shared[T]) Leave() {
	if s == nil {
		return
	}
	if s.users--; s.users == 0 {
		s.root.UnsubscribeID(sharedEvent, s)
	}
}
