package draco

import (
	"slices"

	"github.com/respawn/respawn/scene/model/internal/limit"
)

// Edgebreaker has a symbol for each triangle, which says how it meets those that came before.
// The letters are those of Rossignac's paper. The decoder undoes the encoder's walk from its end.
const (
	symbolC = iota // it closes the fan of a vertex
	symbolS        // it joins two open edges, and two vertices become one
	symbolL        // it adds a vertex, with an open edge on the left
	symbolR        // it adds a vertex, with an open edge on the right
	symbolE        // it stands alone
)

// edgebreaker builds a corner table from symbols.
type edgebreaker struct {
	*decoder
	cornerTable
	active []int32 // a stack of the corners that face the edges where triangles are added
	merged []int32 // the vertices that symbolS has left unused

	splits       []split
	splitCorners map[int]int32 // by the triangle that uses each

	// Symbols are plain bits, or else sorted into lists by the valence of the active vertex.
	bits      bitReader
	valences  []int32 // nil for plain bits
	byValence [6][]int32
}

// split is an edge of one triangle that a later symbolS joins, as happens round a handle or a hole.
type split struct {
	source, user int // triangles
	right        bool
}

func (d *decoder) readEdgebreaker() {
	const standard, valence = 0, 2
	coding := d.byte()
	if coding != standard && coding != valence {
		d.fail("the edgebreaker coding %d is obsolete or unknown", coding)
	}
	vertices, triangles := d.count("vertices", limit.Vertices), d.count("triangles", limit.Triangles)
	seams := make([]flags, d.byte())
	symbols := d.count("triangles", limit.Triangles)
	vertices += d.count("triangles", limit.Triangles) // each symbolS uses one up
	if symbols > triangles || triangles > symbols+symbols/3 || vertices > 3*triangles+symbols {
		d.fail("its counts of vertices, triangles and symbols disagree")
	}
	e := edgebreaker{decoder: d, splitCorners: map[int]int32{}}
	e.readSplits(symbols)
	if coding == standard {
		e.bits.data = d.take(d.varint())
		if symbols/8 > len(e.bits.data) {
			d.fail("it has too few symbols")
		}
	}
	closed := d.readFlags()
	for i := range seams {
		seams[i] = d.readFlags()
	}
	if coding == valence {
		for i := range e.byValence {
			e.byValence[i] = d.readSymbols(d.count("triangles", limit.Triangles), 1)
		}
	}
	if !d.afford(3*triangles, 12) || !d.afford(vertices, 12) {
		return
	}
	if coding == valence {
		e.valences = make([]int32, vertices)
	}
	e.cornerTable = cornerTable{make([]int32, 0, 3*triangles), slices.Repeat([]int32{none}, 3*triangles), make([]int32, 0, vertices)}
	if !e.addTriangles(symbols) || !e.closeShells(&closed) || len(e.vertex) != 3*triangles || !e.isSound() {
		d.fail("its triangles do not fit together")
		return
	}
	if len(seams) == 0 {
		e.fillUnusedVertices()
	}
	d.table = &cornerTable{e.vertex, e.opposite, e.leftmost}
	for i := range seams {
		if !d.afford(3*triangles, 12) {
			return
		}
		d.seamTables = append(d.seamTables, d.table.cut(&seams[i]))
	}
	d.Indices, d.Points = d.table.numberPoints(d.seamTables)
}

// readSplits reads the splits, last first. The stream counts triangles in the encoder's order.
func (e *edgebreaker) readSplits(symbols int) {
	count := e.varint()
	if !e.has(count) || !e.afford(count, 64) {
		return
	}
	e.splits = make([]split, count)
	source := symbols - 1
	for i := range e.splits {
		if source -= e.varint(); source < 0 {
			e.fail("a split is of no triangle")
			return
		}
		e.splits[i] = split{source: source, user: source + e.varint()}
	}
	sides := bitReader{data: e.take((count + 7) / 8)}
	for i := range e.splits {
		e.splits[i].right = sides.read(1) == 1
	}
}

// nextSymbol returns the symbol of the triangle after the one at the active corner, or none.
func (e *edgebreaker) nextSymbol() int32 {
	const leastValence, mostValence = 2, 7
	switch {
	case e.valences == nil && e.bits.read(1) == 0:
		return symbolC
	case e.valences == nil:
		return symbolS + int32(e.bits.read(2))
	case len(e.active) == 0:
		return symbolE
	}
	valence := e.valences[e.vertex[next(e.active[len(e.active)-1])]]
	list := &e.byValence[min(max(valence, leastValence), mostValence)-leastValence]
	if len(*list) == 0 {
		return none
	}
	return pop(list)
}

func pop(stack *[]int32) int32 {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}

// addTriangles adds a triangle for each symbol, and reports whether all made sense.
func (e *edgebreaker) addTriangles(symbols int) bool {
	newEdges := [...][3]int32{symbolC: {0, 1, 1}, symbolS: {0, 1, 1}, symbolL: {1, 2, 1}, symbolR: {1, 1, 2}, symbolE: {2, 2, 2}}
	for triangle := range symbols {
		tip, symbol, ok := int32(3*triangle), e.nextSymbol(), false
		switch {
		case symbol == symbolE:
			e.vertex = append(e.vertex, e.addVertex(tip), e.addVertex(tip+1), e.addVertex(tip+2))
			ok = true
		case len(e.active) == 0:
		case symbol == symbolC:
			ok = e.closeFan(tip, pop(&e.active))
		case symbol == symbolL, symbol == symbolR:
			ok = e.extend(tip, pop(&e.active), symbol == symbolR)
		case symbol == symbolS:
			right := pop(&e.active)
			if left, isSplit := e.splitCorners[triangle]; isSplit {
				ok = e.join(tip, left, right)
			} else {
				ok = len(e.active) > 0 && e.join(tip, pop(&e.active), right)
			}
		}
		if !ok || e.err != nil {
			return false
		}
		e.active = append(e.active, tip)
		if e.valences != nil {
			for i, vertex := range e.vertex[tip:] {
				e.valences[vertex] += newEdges[symbol][i]
			}
		}
		for len(e.splits) > 0 && e.splits[len(e.splits)-1].source == triangle {
			s := e.splits[len(e.splits)-1]
			e.splits, e.splitCorners[s.user] = e.splits[:len(e.splits)-1], tip+2
			if s.right {
				e.splitCorners[s.user] = tip + 1
			}
		}
	}
	return true
}

func (e *edgebreaker) addVertex(corner int32) int32 {
	if len(e.leftmost) == cap(e.leftmost) {
		e.fail("it has more vertices than it counts")
		return none
	}
	e.leftmost = append(e.leftmost, corner)
	return int32(len(e.leftmost) - 1)
}

// glue makes a new corner opposite an old one, and reports whether that was free.
func (e *edgebreaker) glue(fresh, old int32) bool {
	if old == none || e.opposite[old] != none {
		return false
	}
	e.opposite[fresh], e.opposite[old] = old, fresh
	return true
}

// alongBoundary returns the corner that faces the open edge after the one that corner faces.
func (e *edgebreaker) alongBoundary(corner int32) int32 {
	if corner == none || e.leftmost[e.vertex[next(corner)]] == none {
		return none
	}
	return next(e.leftmost[e.vertex[next(corner)]])
}

// closeFan adds the triangle of symbolC.
func (e *edgebreaker) closeFan(tip, a int32) bool {
	b := e.alongBoundary(a)
	if !e.glue(tip+1, a) || !e.glue(tip+2, b) {
		return false
	}
	e.vertex = append(e.vertex, e.vertex[next(a)], e.vertex[next(b)], e.vertex[previous(a)])
	e.leftmost[e.vertex[tip+2]] = tip + 2
	return true
}

// extend adds the triangle of symbolL or symbolR.
func (e *edgebreaker) extend(tip, a int32, right bool) bool {
	apex := tip + 1
	if right {
		apex = tip + 2
	}
	e.vertex = e.vertex[:tip+3]
	e.vertex[apex], e.vertex[next(apex)], e.vertex[previous(apex)] = e.addVertex(apex), e.vertex[previous(a)], e.vertex[next(a)]
	e.leftmost[e.vertex[next(apex)]] = next(apex)
	return e.glue(apex, a)
}

// join adds the triangle of symbolS.
func (e *edgebreaker) join(tip, a, b int32) bool {
	if !e.glue(tip+2, a) || !e.glue(tip+1, b) {
		return false
	}
	kept, lost := e.vertex[previous(a)], e.vertex[next(b)]
	e.vertex = append(e.vertex, kept, e.vertex[next(a)], e.vertex[previous(b)])
	e.leftmost[e.vertex[tip+2]] = tip + 2
	e.leftmost[kept], e.leftmost[lost] = e.leftmost[lost], none
	e.merged = append(e.merged, lost)
	if e.valences != nil {
		e.valences[kept] += e.valences[lost]
	}
	steps := 0
	for corner := next(b); corner != none; steps++ {
		e.vertex[corner] = kept
		if corner = e.swingLeft(corner); corner == next(b) {
			return false
		}
	}
	return e.afford(steps, 4) // one large fan could be merged again and again
}

// closeShells adds the triangle at which the encoder began each closed shell. It has no symbol.
func (e *edgebreaker) closeShells(closed *flags) bool {
	for len(e.active) > 0 {
		a := pop(&e.active)
		if !closed.next() {
			continue
		}
		b := e.alongBoundary(a)
		c, tip := e.alongBoundary(b), int32(len(e.vertex))
		if int(tip) == len(e.opposite) || !e.glue(tip, a) || !e.glue(tip+1, b) || !e.glue(tip+2, c) {
			return false
		}
		e.vertex = append(e.vertex, e.vertex[next(b)], e.vertex[next(c)], e.vertex[next(a)])
	}
	return true
}

// fillUnusedVertices moves the last vertices into the numbers that merging has freed. Draco does so
// when no attribute has seams, and the order of the points follows from it.
func (e *edgebreaker) fillUnusedVertices() {
	for _, unused := range e.merged {
		for e.leftmost[len(e.leftmost)-1] == none {
			pop(&e.leftmost)
		}
		if int(unused) >= len(e.leftmost) || e.leftmost[unused] != none {
			continue
		}
		first := pop(&e.leftmost)
		e.leftmost[unused] = first
		for corner := first; corner != none; corner = e.rightUntil(corner, first) {
			e.vertex[corner] = unused
		}
	}
}
