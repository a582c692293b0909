package draco

import (
	"encoding/binary"
	"math"
)

// How an attribute's values are stored.
const (
	storedRaw = iota
	storedIntegers
	storedQuantized
	storedNormals // two coordinates on an octahedron
)

// group is attributes whose values are in one order.
type group struct {
	table    *cornerTable
	byDegree bool
	columns  []*column
}

// column is an attribute as it is stored.
type column struct {
	Attribute
	*order
	isPosition bool
	storage    uint8
	width      int     // integers in a value
	integers   []int32 // unless it is raw
	raw        []byte
}

func (d *decoder) readAttributes() {
	groups := make([]group, d.byte())
	for i := range groups {
		if d.table != nil {
			groups[i].table, groups[i].byDegree = d.readWalk()
		}
	}
	for i := range groups {
		groups[i].columns = d.readColumns()
	}
	type walked struct {
		table    *cornerTable
		byDegree bool
	}
	orders := map[walked]*order{{}: {count: d.Points}} // attributes without seams share a walk
	for _, g := range groups {
		key := walked{g.table, g.byDegree}
		if orders[key] == nil && d.err == nil {
			orders[key] = d.newOrder(g.table, g.byDegree)
		}
		for _, c := range g.columns {
			if c.order = orders[key]; d.err == nil {
				d.readValues(c)
			}
		}
		for _, c := range g.columns {
			if d.afford(d.Points, c.size()) {
				d.Attributes = append(d.Attributes, d.finish(c))
			}
		}
	}
}

// readWalk reads over which table a group is walked, and how.
func (d *decoder) readWalk() (t *cornerTable, byDegree bool) {
	const perVertex = 0
	seams, kind, method := int(int8(d.byte())), d.byte(), d.byte()
	switch {
	case method > 1:
		d.fail("the traversal %d is unknown", method)
	case kind == perVertex:
		return d.table, method == 1
	case seams < 0 || seams >= len(d.seamTables):
		d.fail("an attribute's seams are missing")
	default:
		return d.seamTables[seams], method == 1
	}
	return nil, false
}

func (d *decoder) readColumns() []*column {
	const position = 0
	count := d.varint()
	if !d.has(count) || !d.afford(count, 256) {
		return nil
	}
	columns := make([]*column, count)
	for i := range columns {
		c := &column{isPosition: d.byte() == position}
		c.Type, c.Components, c.Normalized, c.ID = Type(d.byte()), int(d.byte()), d.byte() != 0, uint32(d.varint())
		columns[i] = c
	}
	for _, c := range columns {
		c.storage, c.width = d.byte(), c.Components
		ok := c.Type >= Int8 && c.Type <= Bool && c.Components > 0
		switch c.storage {
		case storedRaw:
		case storedIntegers:
			ok = ok && c.Type <= Uint32
		case storedQuantized:
			ok = ok && c.Type == Float32
		case storedNormals:
			ok, c.width = c.Type == Float32 && c.Components == 3, 2
		default:
			ok = false
		}
		if !ok {
			d.fail("an attribute of type %d with %d components cannot be stored by method %d", c.Type, c.Components, c.storage)
			return nil
		}
	}
	return columns
}

// size returns the bytes of a point's value.
func (a *Attribute) size() int { return a.Components * a.Type.Size() }

func (d *decoder) readValues(c *column) {
	const noPrediction = -2
	// Charging first keeps the products below from overflowing.
	if !d.afford(c.count, c.Components) {
		return
	}
	if c.storage == storedRaw {
		c.raw = d.take(int(min(int64(c.count)*int64(c.size()), math.MaxInt32)))
		return
	}
	scheme, transform := int8(d.byte()), uint8(0)
	if scheme != noPrediction {
		transform = d.byte()
	}
	if c.integers = d.readIntegers(c.count*c.width, c.width); d.err != nil {
		return
	}
	if scheme == noPrediction || c.storage != storedNormals { // the corrections of normals have no sign
		for i, v := range c.integers {
			c.integers[i] = int32(uint32(v)>>1) ^ -(v & 1)
		}
	}
	if scheme != noPrediction {
		d.undoPrediction(c, scheme, transform)
	}
	if c.isPosition && c.width == 3 && d.positions == nil {
		d.positions = c
	}
}

func (d *decoder) readIntegers(count, tuple int) []int32 {
	if entropyCoded := d.byte() != 0; entropyCoded {
		return d.readSymbols(count, tuple)
	}
	size := int(d.byte())
	if size < 1 || size > 4 {
		d.fail("an integer has %d bytes", size)
	}
	if !d.has(count) || !d.afford(count, 4) {
		return nil
	}
	integers := make([]int32, count)
	for i := range integers {
		integers[i] = int32(d.uint(size))
	}
	return integers
}

// finish reads what turns a column's integers into values, and gives each point its own.
func (d *decoder) finish(c *column) Attribute {
	size := c.size()
	var put func(out []byte, value int)
	switch c.storage {
	case storedRaw:
		put = func(out []byte, value int) { copy(out, c.raw[value*size:]) }
	case storedIntegers:
		put = c.putIntegers
	case storedQuantized:
		put = d.readQuantization(c)
	case storedNormals:
		o := d.newOctahedron(int(d.byte()))
		put = func(out []byte, value int) {
			for i, x := range o.unitVector(c.integers[2*value], c.integers[2*value+1]) {
				putFloat(out[4*i:], x)
			}
		}
	}
	c.Data = make([]byte, d.Points*size)
	for point := range d.Points {
		value := point
		if c.ofPoint != nil {
			value = int(c.ofPoint[point])
		}
		put(c.Data[point*size:][:size], value)
	}
	return c.Attribute
}

func (c *column) putIntegers(out []byte, value int) {
	size := c.Type.Size()
	for i, v := range c.value(int32(value)) {
		for b := range size {
			out[i*size+b] = byte(v >> (8 * b))
		}
	}
}

// value returns the integers of one value.
func (c *column) value(i int32) []int32 { return c.integers[int(i)*c.width:][:c.width] }

// readQuantization reads the cube that a column's integers divide.
func (d *decoder) readQuantization(c *column) (put func(out []byte, value int)) {
	origin := make([]float32, c.width)
	for i := range origin {
		origin[i] = d.float32()
	}
	side, bits := d.float32(), d.byte()
	if bits < 1 || bits > 30 {
		d.fail("values are quantised to %d bits", bits)
	}
	step := side / float32(uint32(1)<<bits-1)
	return func(out []byte, value int) {
		for i, v := range c.value(int32(value)) {
			putFloat(out[4*i:], float32(float32(v)*step)+origin[i]) // not fused, so equal on every processor
		}
	}
}

func putFloat(out []byte, x float32) { binary.LittleEndian.PutUint32(out, math.Float32bits(x)) }
