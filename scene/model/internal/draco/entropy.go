package draco

import "slices"

// ans is the state of a decoder of asymmetric numeral systems, which reads its bytes from the last.
type ans struct {
	data  []byte
	state uint32
	floor uint32 // under this, the state takes in another byte
}

// readANS reads a size and that many bytes. The top two bits of the last count those that hold the first state.
func (s *stream) readANS(floor uint32) ans {
	data := s.take(s.varint())
	if len(data) == 0 || len(data) <= int(data[len(data)-1]>>6) {
		s.fail("a run of coded symbols is too short")
		return ans{}
	}
	size := 1 + int(data[len(data)-1]>>6)
	end := stream{data: data[len(data)-size:]}
	return ans{data[:len(data)-size], floor + end.uint(size)&(1<<(8*size-2)-1), floor}
}

func (a *ans) refill() {
	for a.state < a.floor && len(a.data) > 0 {
		a.state = a.state<<8 | uint32(a.data[len(a.data)-1])
		a.data = a.data[:len(a.data)-1]
	}
}

// flags decodes bits that all have one probability.
type flags struct {
	ans
	ones uint32 // in 256
}

func (s *stream) readFlags() flags {
	const floor = 4096
	zeros := uint32(s.byte())
	return flags{s.readANS(floor), 256 - zeros}
}

func (f *flags) next() bool {
	f.refill()
	whole, slot := f.state>>8*f.ones, f.state&255
	if slot < f.ones {
		f.state = whole + slot
		return true
	}
	f.state -= whole + f.ones
	return false
}

// symbols decodes numbers by a table of their probabilities. Each owns a range of 2^precision slots.
type symbols struct {
	ans
	precision uint
	ranges    []slotRange
	slots     []uint32 // indices into ranges
}

type slotRange struct{ symbol, first, size uint32 }

// readSymbolTable reads the probabilities, and the bytes that are coded by them.
func (d *decoder) readSymbolTable(precision uint) *symbols {
	const zeroRun = 3
	total := uint32(1) << precision
	if !d.afford(max(int(total)-cap(d.slots), int(total)/4), 4) { // filling it costs time, even if it is there
		return nil
	}
	s := &symbols{precision: precision, slots: slices.Grow(d.slots[:0], int(total))[:total]}
	d.slots = s.slots
	used := uint32(0)
	for symbol, count := uint32(0), uint32(d.varint()); symbol < count && d.err == nil; symbol++ {
		head := uint32(d.byte())
		if head&3 == zeroRun {
			symbol += head >> 2
			continue
		}
		size := head>>2 | d.uint(int(head&3))<<6
		if used += size; used > total {
			break
		}
		for i := used - size; i < used; i++ {
			s.slots[i] = uint32(len(s.ranges))
		}
		if size > 0 {
			s.ranges = append(s.ranges, slotRange{symbol, used - size, size})
		}
	}
	if used != total {
		d.fail("a table's probabilities do not add up")
	}
	s.ans = d.readANS(4 * total)
	return s
}

func (s *symbols) next() uint32 {
	s.refill()
	slot := s.state & uint32(len(s.slots)-1)
	r := &s.ranges[s.slots[slot]]
	s.state = s.state>>(s.precision&31)*r.size + slot - r.first
	return r.symbol
}

// readSymbols reads count numbers, which come in tuples of the given size. After a fault it returns nil.
func (d *decoder) readSymbols(count, tuple int) []int32 {
	const tagged, raw, leastPrecision, mostPrecision = 0, 1, 12, 20
	if count == 0 {
		return nil
	}
	scheme, precision := d.byte(), uint(leastPrecision)
	if scheme == raw {
		precision = min(max(3*uint(d.byte())/2, leastPrecision), mostPrecision)
	} else if scheme != tagged {
		d.fail("the coding scheme %d is unknown", scheme)
	}
	s := d.readSymbolTable(precision)
	if !d.afford(count, 4) {
		return nil
	}
	values := make([]int32, count)
	if scheme == raw {
		for i := range values {
			values[i] = int32(s.next())
		}
		return values
	}
	// Here a symbol is the width of a tuple's numbers, whose bits follow as they are.
	if widest := s.ranges[len(s.ranges)-1].symbol; widest > 32 {
		d.fail("a number has %d bits", widest)
		return nil
	}
	bits := bitReader{data: d.data}
	for numbers := range slices.Chunk(values, tuple) {
		width := uint(s.next())
		for i := range numbers {
			numbers[i] = int32(bits.read(width))
		}
	}
	if d.take(bits.bytes()); d.err != nil {
		return nil
	}
	return values
}
