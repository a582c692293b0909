// Package scene pools objects in a g3n scene graph and draws them instanced.
//
//   - Load a model once: [Cache.Load], or [NewModel] for one made in code.
//   - Pool copies of it as g3n nodes: [NewNodePool].
//   - Pool them as rows with no node each, for particles and crowds: [NewEntityPool].
//   - Pool any node that you build, such as a group or a light: [NewPrefabPool].
//   - Move an object of any of them: [Transformer].
//   - Play a clip on one, or ask where its joints are: [Animator].
//   - Fade them, or show sprites: [Effects], [NewSprite].
//   - Find them by ray, volume or distance: [Querier], [PixelRay].
//   - Trade detail for speed: levels are built and chosen for you. See SetDetail and [Model.WithLevels].
//   - Draw with g3n's renderer, or without allocating: [Renderer]. Add [Shadows] to either.
//
// Each pool is an ordinary node: add it to the scene. It also embeds a [pool.Pool], which brings
// the handles, tasks, hooks, ownership and statistics.
//
// A [Cache] is safe for concurrent use. All else belongs to the goroutine that has the GL context.
// Large pools share their loops among the cores, unless SetThreads or SetWorkers says otherwise.
// Nothing calls GL before it is drawn, so pools also work with no window.
package scene
