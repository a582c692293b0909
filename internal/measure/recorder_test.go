package measure

import (
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestTheFiguresOfKnownFrames(t *testing.T) {
	r := Start(new(Stopwatch), 200)
	r.frames = 250 // the ring has wrapped
	for i := range r.recent {
		r.recent[i].Time = time.Duration(i+1) * time.Millisecond
	}
	got := r.Stop()
	if got.MsP50 != 100 || got.MsP99 != 198 || got.MsMax != 200 || got.MsMean != 100.5 || got.FPSLow != 1000/199.5 || got.OverBudget != 184 {
		t.Errorf("%+v", got)
	}
	var csv strings.Builder
	if err := r.WriteCSV(&csv); err != nil || !strings.HasPrefix(csv.String(), "frame,ms,collections\n51,51.000000,0\n") {
		t.Errorf("%v\n%.80s", err, csv.String())
	}
}

var kept []byte

func TestAllocationsAndCollectionsAreCounted(t *testing.T) {
	r := Start(new(Stopwatch), 10)
	for frame := range 10 {
		for range 1000 {
			kept = make([]byte, 64)
		}
		want := 0
		if frame == 3 {
			runtime.GC()
			want = 1
		}
		if f, _ := r.EndFrame(); f.Collections != want {
			t.Errorf("frame %d: %d collections", frame, f.Collections)
		}
	}
	if got := r.Stop(); int(got.AllocsPerFrame/10) != 100 || got.BytesPerFrame < 1000*float64(len(kept)) || got.GCCycles != 1 {
		t.Errorf("%+v", got)
	}
}
