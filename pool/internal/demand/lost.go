package demand

import "time"

// lost counts refused and recycled lives as if they ended in step with the real ones.
type lost struct {
	alive float64
	peak  float64 // of those and the real ones together
}

func (l *lost) add(active int) {
	if l.alive++; float64(active)+l.alive > l.peak {
		l.peak = float64(active) + l.alive
	}
}

// thin follows the end of one of the real lives.
func (l *lost) thin(active int) {
	if l.alive > 0 {
		l.alive -= l.alive / float64(active)
	}
}

// wave notices when lives of different ages all end in one step, as when a level does. Their lengths
// then say nothing, and the lost ones would have lasted until that step too.
type wave struct {
	lost     lost // since the pool was last empty
	ends     int  // in this step
	firstAge time.Duration
	peak     float64 // of any wave that has ended
}

func (w *wave) ended(age time.Duration, active int) {
	const fewest = 16 // lives, or chance alone would do it
	if w.ends++; w.ends == 1 {
		w.firstAge = age
	}
	if w.lost.thin(active); active == 1 {
		if w.ends >= fewest && age != w.firstAge {
			w.peak = max(w.peak, w.lost.peak)
		}
		w.lost, w.ends = lost{}, 0
	}
}
