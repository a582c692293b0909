package measure

import (
	"runtime"
	"runtime/metrics"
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

func TestExcludedWorkIsInNoFigure(t *testing.T) {
	const pause = 300 * time.Millisecond
	r := Start(new(Stopwatch), 1)
	time.Sleep(2 * time.Millisecond)
	r.Exclude(func() {
		kept = make([]byte, 1<<20)
		runtime.GC()
		time.Sleep(pause)
	})
	f, _ := r.EndFrame()
	if got := r.Stop(); f.Time < time.Millisecond || f.Time >= pause || got.MsDraw >= Ms(pause) || f.Collections+got.GCCycles != 0 || got.GCCPUMs > 1e-6 || got.BytesPerFrame > 1e5 {
		t.Errorf("%+v, %+v", f, got)
	}
}

func TestTheCollectorsTimeLeavesOutIdleCores(t *testing.T) {
	// With this many, most cores are idle while the test waits for a collection.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	live := make([]*int, 1<<20)
	for i := range live {
		live[i] = new(int)
	}
	r := Start(new(Stopwatch), 1)
	read := func() (total, idle float64) {
		s := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}, {Name: "/cpu/classes/gc/mark/idle:cpu-seconds"}}
		metrics.Read(s)
		return 1000 * s[0].Value.Float64(), 1000 * s[1].Value.Float64()
	}
	totalBefore, idleBefore := read()
	for range 10 {
		runtime.GC()
	}
	r.EndFrame()
	total, idle := read()
	if got, most := r.Stop().GCCPUMs, total-totalBefore-(idle-idleBefore); got <= 0 || got > most+0.01 {
		t.Errorf("%v ms, of %v without idle marking", got, most)
	}
	runtime.KeepAlive(live)
}
