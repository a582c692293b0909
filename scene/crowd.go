package scene

import (
	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"

	"github.com/respawn/respawn/pool"
)

// A crowd is what node pools and entity pools share: many copies of one model, drawn as a batch or
// one by one.
type crowd struct {
	core.Node
	history
	model     *Model
	shelf     shelf
	batch     batch
	crew      crew
	members   members
	instanced bool
	closed    bool

	shadows     *Shadows // nil if it receives none
	casts       bool
	meshDefines gls.ShaderDefines
	tint        gls.Uniform
}

type members interface {
	core.INode
	Len() int
	Stats() pool.Stats
	// gather adds the live objects of a page's slots to it. Several goroutines call it at once.
	gather(p *page, from, to int)
	// pick shows those that g3n has to walk.
	pick()
}

func (c *crowd) init(self members, m *Model) {
	c.Init(self)
	c.members, c.model, c.instanced, c.meshDefines = self, m, true, gls.ShaderDefines{}
	c.tint.Init("ColorBytes")
	c.shelf.init(&c.Node, func() {
		c.batch.stale = true
		self.pick()
	})
	c.batch.init(c)
	m.asset.retain()
}

func (c *crowd) close() {
	if c.closed {
		return
	}
	c.closed = true
	leaveParent(c.members)
	c.shadows.remove(c)
	c.crew.dismiss()
	c.batch.free()
	c.model.asset.release()
}

func (c *crowd) asCrowd() *crowd { return c }

// Model returns the model that the pool copies.
func (c *crowd) Model() *Model { return c.model }

// Drawn returns how many objects the last instanced frame sent to GL, after culling.
func (c *crowd) Drawn() int { return c.batch.count }
