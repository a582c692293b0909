package meshopt_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/meshopt"
)

// stream is random walks, vectors or grids as meshoptimizer 1.3 encodes them, and as it decodes them again.
type stream struct {
	meshopt.Layout
	In, Out []byte
}

func streams(t testing.TB) (all []stream) {
	t.Helper()
	data, err := os.ReadFile("testdata/streams.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestStreamsDecodeAsMeshoptimizerDoes(t *testing.T) {
	for i, s := range streams(t) {
		got, err := meshopt.Decode(s.In, s.Layout, &limit.Budget{})
		if err != nil || len(got) != len(s.Out) {
			t.Fatalf("stream %d, %+v: %d bytes, error %v", i, s.Layout, len(got), err)
		}
		width, slack := 1, 0
		if s.Filter != "NONE" && s.Filter != "EXPONENTIAL" {
			width, slack = s.ByteStride/4, 1 // as the specification allows
		}
		for at := 0; at < len(got); at += width {
			off := int(int8(got[at] - s.Out[at]))
			if width == 2 {
				off = int(int16(binary.LittleEndian.Uint16(got[at:]) - binary.LittleEndian.Uint16(s.Out[at:])))
			}
			if max(off, -off) > slack {
				t.Fatalf("stream %d, %+v: byte %d is off by %d", i, s.Layout, at, off)
			}
		}
	}
}

func TestAStreamOfTheWrongLengthIsAnError(t *testing.T) {
	for i, s := range streams(t) {
		for _, in := range [][]byte{nil, s.In[:1], s.In[:len(s.In)-1], slices.Concat(s.In, make([]byte, 1))} {
			if _, err := meshopt.Decode(in, s.Layout, &limit.Budget{}); err == nil {
				t.Errorf("stream %d: no error for %d bytes of %d", i, len(in), len(s.In))
			}
		}
	}
}

func TestViewsShareOneBudget(t *testing.T) {
	s, budget := streams(t)[0], &limit.Budget{}
	budget.Spent = 256<<20 - int64(len(s.Out))
	if _, err := meshopt.Decode(s.In, s.Layout, budget); err != nil {
		t.Fatal(err)
	}
	if _, err := meshopt.Decode(s.In, s.Layout, budget); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("error %v", err)
	}
}

func FuzzMeshopt(f *testing.F) {
	for _, s := range streams(f) {
		f.Add(s.In, s.Mode, s.Filter, s.Count, s.ByteStride)
	}
	f.Fuzz(func(t *testing.T, in []byte, mode, filter string, count, stride int) {
		out, err := meshopt.Decode(in, meshopt.Layout{Mode: mode, Filter: filter, Count: count, ByteStride: stride}, &limit.Budget{})
		if err == nil && len(out) != count*stride {
			t.Fatalf("%d bytes for %d elements of %d", len(out), count, stride)
		}
	})
}
