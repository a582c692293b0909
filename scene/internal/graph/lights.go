package graph

import (
	"math"
	"math/bits"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/gls"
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

// add counts the lights of a tree: those that a renderer would find, or with hidden all of them.
func (c *lightCounts) add(inode core.INode, hidden bool) {
	n := open(inode.GetNode())
	if !n.visible && !hidden {
		return
	}
	if kind, is := LightKind(inode); is {
		c[kind]++
	}
	for _, child := range n.children {
		c.add(child, hidden)
	}
}

// lightStep is the most lights of a kind that shaders make room for before they are live. All four
// take 188 of the 256 uniform vectors that GL 3.3 promises.
func lightStep(kind int) int {
	return [...]int{Ambient: 4, Directional: 4, Point: 32, Spot: 16}[kind]
}

// roomFor rounds up to a power of two as far as one step, and from there to whole steps.
func roomFor(lights, step int) int {
	if lights <= step {
		return 1 << bits.Len(uint(lights-1))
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
	dark     [LightKinds][]colored
	shown    []core.INode
	supplied bool // in this pass of a renderer
}

type colored interface {
	core.INode
	SetColor(*math32.Color)
}

func newDarkLight(kind int) (l colored) {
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
	return l
}

// fill returns the dark lights that the scene under root needs now.
func (p *padding) fill(root *node) []core.INode {
	var live lightCounts
	for _, child := range root.children {
		live.add(child, false)
	}
	p.shown = p.shown[:0]
	for kind, lit := range live {
		if step := lightStep(kind); p.pooled[kind] > 0 && (p.changed || lit > len(p.dark[kind])) {
			for room := roomFor(max(lit, min(lit+p.pooled[kind], step)), step); len(p.dark[kind]) < room; {
				p.dark[kind] = append(p.dark[kind], newDarkLight(kind))
			}
		}
		dark := p.dark[kind][min(lit, len(p.dark[kind])):]
		color := math32.Color{R: math.Float32frombits(PaddingMark), G: math.Float32frombits(PaddingMark + uint32(len(dark)))}
		p.shown = withRoom(p.shown, len(p.dark[Ambient])+len(p.dark[Directional])+len(p.dark[Point])+len(p.dark[Spot]))
		for _, l := range dark {
			l.SetColor(&color)
			p.shown = append(p.shown, l)
		}
	}
	p.changed = false
	return p.shown
}

// pooledLights is a group's part in its scene's padding.
type pooledLights struct {
	held, told lightCounts // the most that it may hold, and what the padding knows of that
	padding    *Shared[padding]
	shown      []core.INode // in this pass, by this group
	supplies   bool
}

// ReserveLights keeps room in the scene's shaders for the lights of a new member, and for as many
// in each other one that the group has or expects.
func (g *Group) ReserveLights(tree core.INode, expected int) {
	copies := max(g.reserved, expected)
	var each lightCounts
	each.add(tree, true)
	for kind, n := range each {
		g.frame.lights.held[kind] = max(g.frame.lights.held[kind], n*min(copies, lightStep(kind)))
	}
}

// begin has the first group with lights that a renderer meets supply the padding for all.
func (l *pooledLights) begin(group *core.Node) {
	if l.held == (lightCounts{}) {
		return
	}
	if was := l.padding; was != nil && was.root != open(group).root().core() {
		l.leave()
	}
	l.padding = Join(group, l.padding)
	p := &l.padding.Value
	if l.tell(l.held); !p.supplied {
		l.shown, l.supplies, p.supplied = p.fill(open(l.padding.root)), true, true
	}
}

func (l *pooledLights) tell(held lightCounts) {
	p := &l.padding.Value
	for kind, n := range held {
		p.pooled[kind] += n - l.told[kind]
		p.changed = p.changed || n > l.told[kind]
	}
	l.told = held
}

func (l *pooledLights) end() {
	if l.supplies {
		l.shown, l.supplies, l.padding.Value.supplied = nil, false, false
	}
}

func (l *pooledLights) leave() {
	if l.end(); l.padding != nil {
		l.tell(lightCounts{})
		l.padding.Leave()
		l.padding = nil
	}
}

// LightSetup sets the uniforms of lights without the allocation that a light makes whenever its
// index changes. It keeps the name of each index, and lends it to the light that is there.
type LightSetup struct {
	uniforms [LightKinds][]gls.Uniform
}

// SetUp is l.RenderSetup. Each kind's indices must first come in order.
func (s *LightSetup) SetUp(l light.ILight, gs *gls.GLS, info *core.RenderInfo, index int) {
	var own *gls.Uniform
	var names *[]gls.Uniform
	switch l := l.(type) {
	case *light.Ambient:
		own, names = ambientUniform.of(l), &s.uniforms[Ambient]
	case *light.Directional:
		own, names = directionalUniform.of(l), &s.uniforms[Directional]
	case *light.Point:
		own, names = pointUniform.of(l), &s.uniforms[Point]
	case *light.Spot:
		own, names = spotUniform.of(l), &s.uniforms[Spot]
	}
	if index == len(*names) {
		*names = append(*names, *own)
	}
	*own = (*names)[index]
	l.RenderSetup(gs, info, index)
	(*names)[index] = *own
}
