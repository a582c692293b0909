package stage

import (
	"time"

	"github.com/respawn/respawn/pool"
)

// Score and Picked return what the overlay is told.
func (st *Stage) Score() string { return string(st.file.rules.appendScore(nil)) }

func (st *Stage) Picked() (h pool.Handle, age time.Duration) {
	g := st.file
	return g.picked, g.Pool(g.pickedPool.Name).Age(g.picked)
}
