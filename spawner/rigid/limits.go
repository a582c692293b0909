package rigid

import "github.com/respawn/respawn/spawner/rigid/internal/vec"

// MaxBodies is the most bodies that one world holds.
const MaxBodies = 2_000_000

// Input is held to ranges in which no float32 of the solver overflows.
const (
	minLength, maxLength = 1e-4, 1e4 // m, of a half extent
	minMass, maxMass     = 1e-6, 1e9 // kg
	maxDistance          = 1e6       // m from the origin
	maxGravity           = 1e4       // m/s²
	maxImpulse           = 1e12      // N·s
	maxFriction          = 100
	maxDamping           = 1e4 // 1/s
	maxTriangles         = 50_000_000
	maxThreads           = 1024
)

// A faster body is slowed to these.
const (
	maxSpeed = 500 // m/s
	maxSpin  = 90  // rad/s: 1.5 rad a step
)

// within reports whether x is a number from lo to hi.
func within(x, lo, hi float32) bool { return x >= lo && x <= hi }

// shorter reports whether v is made of numbers and no longer than length.
func shorter(v vec.V, length float32) bool { return v.Len2() <= length*length }
