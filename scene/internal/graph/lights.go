package graph

import (
	"math"
	"math/bits"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/graphic"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"
)

// The kinds of light, in the order of the bits of material.UseLights.
const (
	Ambient = iota
	Directional
	Point
	Spot
	LightKinds
)

// LightKind returns the kind of a light, or false for any other node.
func LightKind(n core.INode) (kind int, is bool) {
	switch n.(type) {
	case *light.Ambient:
		return Ambient, true
	case *light.Directional:
		return Directional, true
	case *light.Point:
		return Point, true
	case *light.Spot:
		return Spot, true
	}
	return 0, false
}

type lightCounts [LightKinds]int

// addAll counts the lights of a tree, hidden ones too.
func (c *lightCounts) addAll(inode core.INode) {
	if kind, is := LightKind(inode); is {
		c[kind]++
	}
	for _, child := range open(inode.GetNode()).children {
		c.addAll(child)
	}
}

// lightStep is the most lights of a kind that shaders make room for before they are live. All four
// take 188 of the 256 uniform vectors that GL 3.3 promises.
func lightStep(kind int) int {
	return [...]int{Ambient: 4, Directional: 4, Point: 32, Spot: 16}[kind]
}

// roomFor rounds up to a power of two as far as one step, and from there to whole steps. Shaders
// look for padding only in a multiple of 4.
func roomFor(lights, step int) int {
	if lights <= step {
		return max(4, 1<<bits.Len(uint(lights-1)))
	}
	return (lights + step - 1) / step * step
}

// PaddingMark is the bits of the red of a light that is padding, which are those of about 7e-31. Its
// green has these bits plus the number of such lights, so that a shader can step over all at once.
const PaddingMark = 0x0d5e0000

// A padding is the dark lights that keep the number of a scene's lights constant, since g3n builds
// each shader anew for each number.
type padding struct {
	pooled   lightCounts // what the scene's pools may hold
	changed  bool        // it has risen since the last pass
	live     lightCounts // in the scene, pooled or not
	dark     [LightKinds][]darkLight
	color    math32.Color // here because what is passed to a func value escapes to the heap
	shown    []core.INode
	supplied bool // in this pass of a renderer
}

type darkLight struct {
	node     core.INode
	setColor func(*math32.Color)
}

func newDarkLight(kind int) darkLight {
	var l interface {
		core.INode
		SetColor(*math32.Color)
	}
	switch black := new(math32.Color); kind {
	case Ambient:
		l = light.NewAmbient(black, 1)
	case Directional:
		l = light.NewDirectional(black, 1)
	case Point:
		l = light.NewPoint(black, 1)
	default:
		l = light.NewSpot(black, 1)
	}
	l.GetNode().SetPosition(3e5, 5e5, 7e5) // shaders divide by its distance
	return darkLight{l, l.SetColor}
}

// count adds the lights that a renderer will find in a tree, and has the pools there join.
func (p *padding) count(inode core.INode) {
	n := open(inode.GetNode())
	if !n.visible {
		return
	}
	if kind, is := LightKind(inode); is {
		p.live[kind]++
	}
	children := n.children
	if g := n.group(); g != nil {
		g.frame.lights.join(n)
		for _, w := range g.watched {
			if !w.away {
				p.count(w.node.inode)
			}
		}
		children = g.others
	}
	for _, child := range children {
		p.count(child)
	}
}

// fill returns the dark lights that the scene under root needs now.
func (p *padding) fill(root *core.Node) []core.INode {
	p.live, p.shown = lightCounts{}, p.shown[:0]
	p.count(root)
	all := 0
	for kind, live := range p.live {
		if step := lightStep(kind); p.pooled[kind] > 0 && (p.changed || live > len(p.dark[kind])) {
			for room := roomFor(max(live, min(live+p.pooled[kind], step)), step); len(p.dark[kind]) < room; {
				p.dark[kind] = append(p.dark[kind], newDarkLight(kind))
			}
		}
		all += len(p.dark[kind])
		dark := p.dark[kind][min(live, len(p.dark[kind])):]
		p.color = math32.Color{R: math.Float32frombits(PaddingMark), G: math.Float32frombits(PaddingMark + uint32(len(dark)))}
		for _, l := range dark {
			l.setColor(&p.color)
			p.shown = append(p.shown, l.node)
		}
	}
	p.changed, p.shown = false, withRoom(p.shown, all)
	return p.shown
}

// pooledLights is a group's part in its scene's padding.
type pooledLights struct {
	held, told lightCounts // the most that it may hold, and what the padding knows of that
	padding    *Shared[padding]
	samples    []core.INode // of new members' meshes, until a renderer has built their shaders and uploaded them

	shown    []core.INode // what it adds to this pass of a renderer
	supplies bool         // the padding is among that
}

// ReserveLights readies the scene's shaders for the lights of a new member, and for as many in each
// other one that the group has or expects.
func (g *Group) ReserveLights(tree core.INode, expected int) {
	var each lightCounts
	each.addAll(tree)
	l := &g.frame.lights
	if each != (lightCounts{}) && len(l.samples) < g.reserved*g.materials {
		l.sample(tree)
	}
	for kind, n := range each {
		l.held[kind] = max(l.held[kind], n*min(max(g.reserved, expected), lightStep(kind)))
	}
}

// sample adds a copy of no size for each mesh of a tree.
func (l *pooledLights) sample(inode core.INode) {
	if g, drawn := inode.(graphic.IGraphic); drawn {
		for _, item := range g.GetGraphic().Materials() {
			if _, is := item.IGraphic().(*graphic.Mesh); is {
				mesh := graphic.NewMesh(g.IGeometry(), item.IMaterial())
				mesh.ShaderDefines, open(&mesh.Node).matrixWorld = g.GetGraphic().ShaderDefines, math32.Matrix4{15: 1}
				mesh.SetCullable(false)
				l.samples = append(l.samples, mesh)
			}
		}
	}
	for _, child := range open(inode.GetNode()).children {
		l.sample(child)
	}
}

func disposedOf(sample core.INode) bool { return sample.(*graphic.Mesh).GetGeometry().Items() == 0 }

// begin has the first group with lights that a renderer meets supply the padding for all.
func (l *pooledLights) begin(group *node) {
	if l.join(group); l.padding != nil && !l.padding.Value.supplied {
		l.shown = l.padding.Value.fill(l.padding.root)
		l.supplies, l.padding.Value.supplied = true, true
	}
	if l.samples != nil {
		l.shown, l.samples = append(slices.DeleteFunc(l.samples, disposedOf), l.shown...), nil
	}
}

func (l *pooledLights) join(group *node) {
	if l.held == (lightCounts{}) {
		return
	}
	if l.padding != nil && l.padding.root != group.root().core() {
		l.leave()
	}
	l.padding = Join(group.core(), l.padding)
	l.tell(l.held)
}

func (l *pooledLights) tell(held lightCounts) {
	p := &l.padding.Value
	for kind, n := range held {
		p.pooled[kind] += n - l.told[kind]
		p.changed = p.changed || n > l.told[kind]
	}
	l.told = held
}

func (l *pooledLights) active() bool { return l.supplies || l.shown != nil }

func (l *pooledLights) end() {
	if l.supplies {
		l.padding.Value.supplied = false
	}
	l.shown, l.supplies = nil, false
}

func (l *pooledLights) leave() {
	if l.end(); l.padding != nil {
		l.tell(lightCounts{})
		l.padding.Leave()
		l.padding = nil
	}
}
