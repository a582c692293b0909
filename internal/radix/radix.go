// Package radix sorts indices by a 32-bit key, without allocating.
package radix

import "math"

// Key maps floats to integers of the same order. −0 comes just before 0, and NaNs lie at the ends.
func Key(x float32) uint32 {
	bits := math.Float32bits(x)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

// Sizes up to which the next method spends more on its tables than it saves.
const (
	insertionLimit = 48
	byteLimit      = 1500
)

// Sort orders keys by their upper 32 bits, and keeps the order of those that are equal there. The
// lower 32 are the caller's, for an index. spare must have the capacity for as many.
//
// The result lies in the array of either keys or spare. other is the other one, for the next call.
func Sort(keys, spare []uint64) (sorted, other []uint64) {
	spare = spare[:len(keys)]
	switch {
	case len(keys) <= insertionLimit:
		insertionSort(keys)
		return keys, spare
	case len(keys) <= byteLimit:
		return sortBy8Bits(keys, spare)
	}
	return sortBy11Bits(keys, spare)
}

func insertionSort(keys []uint64) {
	for i, key := range keys {
		for ; i > 0 && keys[i-1]>>32 > key>>32; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = key
	}
}

func sortBy8Bits(keys, spare []uint64) (sorted, other []uint64) {
	var counts [4][1 << 8]uint32
	for _, key := range keys {
		counts[0][uint8(key>>32)]++
		counts[1][uint8(key>>40)]++
		counts[2][uint8(key>>48)]++
		counts[3][uint8(key>>56)]++
	}
	for digit := range counts {
		keys, spare = sortByDigit(keys, spare, counts[digit][:], 32+8*digit)
	}
	return keys, spare
}

func sortBy11Bits(keys, spare []uint64) (sorted, other []uint64) {
	const mask = 1<<11 - 1
	var counts [3][mask + 1]uint32
	for _, key := range keys {
		counts[0][key>>32&mask]++
		counts[1][key>>43&mask]++
		counts[2][key>>54]++
	}
	for digit := range counts {
		keys, spare = sortByDigit(keys, spare, counts[digit][:], 32+11*digit)
	}
	return keys, spare
}

// sortByDigit is one counting sort. counts says how often each value of the digit occurs.
func sortByDigit(from, to []uint64, counts []uint32, shift int) (sorted, other []uint64) {
	mask := uint64(len(counts) - 1)
	if int(counts[from[0]>>(shift&63)&mask]) == len(from) {
		return from, to
	}
	var start uint32
	for i, n := range counts {
		counts[i] = start
		start += n
	}
	for _, key := range from {
		at := &counts[key>>(shift&63)&mask]
		to[*at] = key
		*at++
	}
	return to, from
}
