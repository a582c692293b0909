// Package pool reuses objects in a game loop, so that a steady frame allocates nothing.
//
// Every spawn starts a new life of an object, named by a [Handle]. Tasks, timers, component values
// and owned objects belong to that life and end with it, so nothing reaches the next one.
//
//   - Make a pool: [New], [NewWith] for objects with a constructor, [NewFlat] for rows in flat arrays.
//   - Take and return objects: [Pool.Spawn], [Pool.Release], [Pool.ReleaseAll], [Pool.Get], [Pool.All].
//   - Give an object behaviour: [Pool.Every], [Pool.After], [Pool.ReleaseAfter], [Pool.ReleaseWhen],
//     all driven by [Pool.Update].
//   - Give it data and hooks: [Attach], [Pool.OnSpawn], [Pool.OnDespawn], [Handle.Reason].
//   - Tie one life to another, across pools: [Own].
//   - Size a pool: [Options], [Pool.Prewarm], [Pool.PrewarmFor], [Pool.Stats], [Pool.ResetStats],
//     [Pool.OnPressure].
//   - Manage many: [Registry].
//   - Find out what pooling buys: [Registry.Unpool], and package compare below this one.
//
// There is one entrance: the object is reset, placed, handed to the spawn hooks, and then shown.
// There is one exit, whatever ends the life: the handle goes stale, its tasks and timers are
// cancelled, what it owns is released, the despawn hooks run, it is hidden, and its slot is free.
// Hooks, tasks and iterations may spawn and release freely.
//
// An object is in use while its spawn hooks, one of its tasks, timers or tests, or the body of an All
// loop that visits it is running. It is then not recycled, and neither are its owners in that pool.
// If its life ends meanwhile, its memory waits until that code returns. Only a spawn that would
// otherwise be refused gets it sooner, and only if Release or ReleaseAll ended the life.
//
// A pool belongs to one goroutine. Unlike [sync.Pool], it knows which objects are out, bounds their
// number, and never drops one behind the program's back.
package pool
