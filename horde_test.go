package main_test

import (
	"image"
	"strings"
	"testing"
)

func TestTheHordeHasOneStateAndAllocatesNothing(t *testing.T) {
	const flags = "-scene horde -frames 20 "
	drawn := measured(t, flags+"-window 320x180")
	if drawn.BytesPerFrame != 0 {
		t.Errorf("a frame allocates %v bytes", drawn.BytesPerFrame)
	}
	for _, other := range []string{"-mode unpooled -threads 1", "-mode ecs -threads 3"} {
		if got := measured(t, flags+"-headless "+other); got.StateHash != drawn.StateHash {
			t.Errorf("%s: the state is %s, and pooled it is %s", other, got.StateHash, drawn.StateHash)
		}
	}
}

func TestTheHordeRefusesALifetime(t *testing.T) {
	if _, stderr, status := respawn(t, "-scene", "horde", "-headless", "-lifetime", "1s"); status == 0 || !strings.Contains(stderr, "no lifetime") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestTheHordeTakesItsKeysAndLeavesTheOthers(t *testing.T) {
	w := open(t, "-scene horde -n 300 -overlay=false")
	w.press("space")
	before := w.screenshot()
	whole, top := before.Bounds(), image.Rect(0, 0, before.Bounds().Dx(), before.Bounds().Dy()/2)
	if differ(before, w.screenshot(), whole) {
		t.Fatal("it plays on while it is paused")
	}
	w.press("Up", "s")
	driving := w.screenshot()
	if !differ(before, driving, whole) || differ(before, driving, top) {
		t.Error("a key should add the player's health at the bottom, and change nothing else")
	}
	if w.press("r"); !differ(driving, w.screenshot(), top) {
		t.Error("R brings no new horde")
	}
	w.press("Escape")
	if got := w.summary(); got.Scene != "horde" {
		t.Errorf("S, while driving, went on to %s", got.Scene)
	}
}
