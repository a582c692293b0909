// Package spawner decides when and how objects are thrown, and moves those that do not collide.
//
//   - Turn the display's time into fixed steps: [Clock].
//   - Throw at a rate, with seeded random forces: [Emitter].
//   - Fly under gravity and bounce on the ground: [Motion.Fly] for a fixed step, [Motion.FlyFor]
//     for a frame of any length.
//
// For objects that collide, see package rigid. The same seed gives the same result from the same
// binary; another processor may round differently. Each value belongs to one goroutine.
package spawner
