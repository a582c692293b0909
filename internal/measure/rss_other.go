//go:build !linux && !darwin

package measure

func peakRSS() uint64 { return 0 }
