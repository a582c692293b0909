package radix_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn/respawn/internal/radix"
)

func TestSortAgreesWithTheStandardStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 48, 49, 300, 1500, 1501, 10_000} {
		for _, varying := range []uint32{0, 7, 0xff00, 0xc0000001, math.MaxUint32} {
			keys := make([]uint64, n)
			for i := range keys {
				keys[i] = random.Uint64() & (uint64(varying)<<32 | math.MaxUint32)
			}
			want := slices.Clone(keys)
			slices.SortStableFunc(want, func(a, b uint64) int { return cmp.Compare(a>>32, b>>32) })
			got, other := radix.Sort(keys, make([]uint64, 0, n))
			clear(other)
			if !slices.Equal(got, want) || len(other) != n {
				t.Fatalf("%d keys that vary in %#x are out of order", n, varying)
			}
			if allocs := testing.AllocsPerRun(1, func() { radix.Sort(got, other) }); allocs != 0 {
				t.Fatalf("%v allocations for %d keys", allocs, n)
			}
		}
	}
}

func TestKeysAreInTheOrderOfTheirFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		a, b := math.Float32frombits(random.Uint32()), math.Float32frombits(random.Uint32())
		if a < b && radix.Key(a) >= radix.Key(b) || a > b && radix.Key(a) <= radix.Key(b) {
			t.Fatalf("%g and %g have the keys %#x and %#x", a, b, radix.Key(a), radix.Key(b))
		}
	}
}

func BenchmarkSort(b *testing.B) {
	for _, n := range []int{10, 48, 49, 150, 1500, 1501, 100_000} {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			input, keys, spare := make([]uint64, n), make([]uint64, n), make([]uint64, n)
			for i := range input {
				input[i] = uint64(radix.Key(100*random.Float32()-50))<<32 | uint64(i)
			}
			for b.Loop() {
				copy(keys, input)
				radix.Sort(keys, spare)
			}
		})
	}
}
