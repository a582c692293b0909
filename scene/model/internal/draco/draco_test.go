package draco_test

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/respawn/respawn/scene/model/internal/draco"
	"github.com/respawn/respawn/scene/model/internal/limit"
)

type summary struct {
	triangles, points int
	checksum          uint32 // of the indices, then the attributes by id
}

// references returns what Draco 1.5.5 decodes from each file in testdata. Its encoder made them from
// grids, spheres and tori with holes and seams, at the settings that the names hint at.
func references() map[string]summary {
	return map[string]summary{
		"closed-seams":      {48, 43, 0x23eff434},
		"closed-shells":     {180, 90, 0xd0d88598},
		"difference":        {60, 56, 0xf681323f},
		"integers":          {52, 64, 0xac52dec5},
		"no-entropy-coding": {24, 20, 0xd9ca5804},
		"non-manifold":      {59, 113, 0x3beda5fe},
		"not-quantised":     {24, 20, 0xb3faa740},
		"random-1":          {208, 253, 0xfacf6730},
		"random-2":          {48, 36, 0x76305a35},
		"random-3":          {102, 275, 0xbb61929c},
		"raw-symbols":       {180, 90, 0xb12476e2},
		"sequential-coded":  {60, 42, 0x536bbc7e},
		"sequential":        {40, 30, 0x2d6d064c},
		"split-points":      {40, 120, 0x3602d1d1},
		"standard":          {52, 64, 0x11d1988c},
		"valence-seams":     {107, 122, 0xa34519e2},
	}
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".drc"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestMeshesEqualThoseOfDracosOwnDecoderBitForBit(t *testing.T) {
	for name, want := range references() {
		m, err := draco.Decode(fixture(t, name), &limit.Budget{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		all, _ := binary.Append(nil, binary.LittleEndian, m.Indices)
		slices.SortFunc(m.Attributes, func(a, b draco.Attribute) int { return cmp.Compare(a.ID, b.ID) })
		for _, a := range m.Attributes {
			all = append(all, a.Data...)
		}
		if got := (summary{len(m.Indices) / 3, m.Points, crc32.ChecksumIEEE(all)}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

// survive checks that data gives an error or a mesh that keeps its promises.
func survive(t *testing.T, data []byte) {
	m, err := draco.Decode(data, &limit.Budget{Spent: 250 << 20}) // little is left, so that each try is quick
	if err != nil {
		return
	}
	if len(m.Indices)%3 != 0 || len(m.Indices) > 0 && int(slices.Max(m.Indices)) >= m.Points {
		t.Fatalf("indices %v for %d points", m.Indices, m.Points)
	}
	for _, a := range m.Attributes {
		if len(a.Data) != m.Points*a.Components*a.Type.Size() {
			t.Fatalf("attribute %d has %d bytes for %d points", a.ID, len(a.Data), m.Points)
		}
	}
}

func TestAStreamCutAnywhereIsAnErrorAndNoChangedByteDoesHarm(t *testing.T) {
	for name := range references() {
		data := fixture(t, name)
		for i := range data {
			if _, err := draco.Decode(data[:i], &limit.Budget{}); err == nil {
				t.Fatalf("%s: no error for %d bytes of %d", name, i, len(data))
			}
			changed := slices.Clone(data)
			changed[i] ^= 1 << (i % 8)
			survive(t, changed)
		}
	}
}

func FuzzDraco(f *testing.F) {
	for name := range references() {
		f.Add(fixture(f, name))
	}
	f.Fuzz(survive)
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"sequential", "standard", "valence-seams"} {
		data := fixture(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := draco.Decode(data, &limit.Budget{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
