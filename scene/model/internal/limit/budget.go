package limit

import "fmt"

// Compressed geometry may take this much memory to decode. A flat grid packs into almost nothing,
// so a small file is allowed a fair amount whatever its size.
const (
	decodedForFree = 256 << 20
	decodedPerByte = 1024 // what meshopt reaches on constant data
	decodedBytes   = 4 << 30
)

// Budget counts the bytes that decoders allocate for one model. They take time in step with that.
type Budget struct {
	Input int64 // bytes in the model's files
	Spent int64
}

// Spend counts bytes, and returns an error if that takes the model over the limit.
func (b *Budget) Spend(bytes int64) error {
	if b.Spent += bytes; b.Spent > min(decodedForFree+decodedPerByte*b.Input, decodedBytes) {
		return fmt.Errorf("decompressing it is %w of %d MiB plus %d times the file's size, or %d GiB; export it without compression",
			ErrExceeded, decodedForFree>>20, decodedPerByte, decodedBytes>>30)
	}
	return nil
}
