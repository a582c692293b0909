//go:build linux

package main_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestARunThatCannotFitGetsOneLine(t *testing.T) {
	for _, script := range []string{
		"ulimit -v 6000000; respawn -headless -n 1000000",
		"ulimit -v 6000000; respawn -n 1000000",
		"ulimit -v 6000000; respawn -headless -n 1000000 -compare",
		"ulimit -d 1000000; respawn -headless -scene fountain -n 4000000",
		"ulimit -d 1000000; respawn -headless -scene fountain -n 4000000 -mode unpooled",
		"ulimit -d 2000000; respawn -scene fountain -n 1000000 -instancing=false",
		"ulimit -d 1000000; respawn -headless -scene fountain -n 100 -rate 1000000 -when-empty grow",
	} {
		stdout, stderr, status := shell(t, t.TempDir(), script)
		if status != 1 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, "GB of memory") {
			t.Errorf("%s: status %d\n%s%.400s", script, status, stdout, stderr)
		}
	}
}

func TestTheMemoryThatARunIsSaidToNeedIsJustUnderWhatItUses(t *testing.T) {
	for _, flags := range []string{
		"-scene fountain -n 300000 -rate 3000000", "-scene fountain -n 300000 -rate 3000000 -mode unpooled",
		"-scene fountain -n 2000000 -rate 5000000 -mode ecs", "-scene heap -n 50000 -warmup 0",
	} {
		flags += " -headless -frames 1"
		used := float64(measured(t, flags).HeapBytes)
		_, stderr, _ := shell(t, t.TempDir(), "ulimit -d 240000; respawn "+flags)
		said := regexp.MustCompile(`needs at least (\S+) GB .* leaves (\S+) GB`).FindStringSubmatch(stderr)
		if said == nil {
			t.Fatalf("%s: %.400s", flags, stderr)
		}
		if need, _ := strconv.ParseFloat(said[1], 64); need*1e9 > used+5e6 || need*1e9 < 0.8*used {
			t.Errorf("%s uses %.3f GB: %s", flags, used/1e9, stderr)
		}
		if _, stderr, status := shell(t, t.TempDir(), fmt.Sprintf("ulimit -d %.0f; respawn %s", 2*used/1024+240000, flags)); status != 0 {
			t.Errorf("%s fits: %.400s", flags, stderr)
		}
	}
}
