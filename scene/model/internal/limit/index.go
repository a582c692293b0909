package limit

// IsIndex reports whether x is a whole number from 0 and under count.
func IsIndex(x float64, count int64) bool {
	return x >= 0 && x < float64(count) && x == float64(int64(x))
}
