package clock_test

import (
	"testing"
	"time"

	"github.com/respawn/respawn/internal/clock"
)

func TestKeepsPaceWithPackageTime(t *testing.T) {
	const pause, coarsestTick = 50 * time.Millisecond, 16 * time.Millisecond
	outer, start := time.Now(), clock.Now()
	time.Sleep(pause)
	got, most := clock.Now()-start, time.Since(outer)
	if got < pause-coarsestTick || got > most+coarsestTick {
		t.Errorf("a pause of %v to %v took %v", pause, most, got)
	}
}

func TestTicksFinelyAndForwards(t *testing.T) {
	finest := time.Hour
	for last, ticks := clock.Now(), 0; ticks < 1000; {
		now := clock.Now()
		if now < last {
			t.Fatalf("went back from %v to %v", last, now)
		}
		if now > last {
			finest, last, ticks = min(finest, now-last), now, ticks+1
		}
	}
	if finest > 100*time.Microsecond {
		t.Errorf("the finest tick is %v", finest)
	}
}

func TestAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { clock.Now() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
