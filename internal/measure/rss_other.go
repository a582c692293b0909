//go:build !unix

package measure

func peakRSS() uint64 { return 0 }
