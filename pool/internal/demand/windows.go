package demand

import "math/bits"

const (
	scales  = 18 // each with buckets twice as long as the one before
	buckets = 16 // that a scale remembers

	// Window lengths are numbered: 0 to 15 units, then eight to each doubling.
	lengths = (scales + 1) * buckets / 2
)

// lengthIndex returns the number of the longest window that is no longer than so many units.
func lengthIndex(units float64) int {
	n := uint32(min(max(units, 0), buckets<<(scales-1)-1))
	scale := max(bits.Len32(n)-4, 0)
	return scale*buckets/2 + int(n>>scale)
}

// window returns the length of that number, as so many buckets of a scale.
func window(index int) (scale, n int) {
	scale = max(index/(buckets/2)-1, 0)
	return scale, index - scale*buckets/2
}

// windows knows the most requests that fell in any stretch of time, for stretches of every length.
// It is told the running count of requests, modulo 2³².
type windows struct {
	scales [scales]scale
	first  int // the count when all lives last ended together
	most   int // requests between two such moments
}

type scale struct {
	bucket int64           // the current one, counted from the start of time
	before [buckets]uint32 // the count when each of the last buckets began
	most   [buckets]uint32 // by number of buckets
}

func (s *scale) inLast(n int, count uint32) uint32 {
	return count - s.before[uint64(s.bucket-int64(n)+1)%buckets]
}

func (s *scale) record(count uint32) {
	for n := 1; n < buckets; n++ {
		s.most[n] = max(s.most[n], s.inLast(n, count))
	}
}

// advance moves on to a time in units. The count is of the requests before it.
func (w *windows) advance(now int64, count int) {
	for k := range w.scales {
		s, bucket := &w.scales[k], now>>k
		if bucket == s.bucket {
			return
		}
		s.record(uint32(count))
		for b := max(s.bucket, bucket-buckets) + 1; b <= bucket; b++ {
			s.before[uint64(b)%buckets] = uint32(count)
		}
		s.bucket = bucket
	}
}

// split keeps the requests so far from sharing a window with later ones.
func (w *windows) split(count int) {
	if count == w.first {
		return
	}
	for k := range w.scales {
		w.scales[k].record(uint32(count))
	}
	w.most = max(w.most, count-w.first)
	w.begin(count)
}

func (w *windows) begin(count int) {
	w.first = count
	for k := range w.scales {
		for b := range buckets {
			w.scales[k].before[b] = uint32(count)
		}
	}
}

// peak returns the most requests in a window of so many units.
func (w *windows) peak(units float64, count int) float64 {
	index := lengthIndex(max(units, 1))
	if index+1 == lengths {
		return float64(max(w.most, count-w.first))
	}
	at := func(index int) (units, most float64) {
		k, n := window(index)
		return float64(n << k), float64(max(w.scales[k].most[n], w.scales[k].inLast(n, uint32(count))))
	}
	x0, y0 := at(index)
	x1, y1 := at(index + 1)
	return y0 + (y1-y0)*max(units-x0, 0)/(x1-x0)
}
