package overlay

import (
	"image/color"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/respawn/respawn/scene"
)

// The overlay's own colours of text. Any [scene.Color] among the values of a line colours what follows it.
const (
	Bright  scene.Color = 0xeef1f6 // in which a line starts
	Dim     scene.Color = 0x98a2b3
	Warning scene.Color = 0xff5d6c
)

const (
	backdrop scene.Color = 0x0b0d13
	freeSlot scene.Color = 0x4a5263
	teal     scene.Color = 0x35c9b4
)

func rgb(c scene.Color) color.NRGBA { return faded(c, 255) }

func faded(c scene.Color, alpha uint8) color.NRGBA {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), alpha}
}

type char struct {
	rune
	color scene.Color
}

type text []char

// A count is written in at most six characters, and millis with about three digits.
type (
	count  int
	millis float32
)

// with appends values. It calls none of their methods: that would have them escape, and callers allocate.
func (t text) with(values ...any) text {
	var digits [48]byte
	tint := Bright
	for _, value := range values {
		word := digits[:0]
		switch v := value.(type) {
		case scene.Color:
			tint = v
		case []byte:
			word = v
		case time.Duration:
			word = append(strconv.AppendFloat(word, v.Seconds(), 'f', 2, 64), " s"...)
		case count:
			word = v.append(word)
		case millis:
			word = v.append(word)
		default:
			if plain := reflect.ValueOf(value); plain.Kind() == reflect.String {
				for _, r := range plain.String() {
					t = append(t, char{r, tint})
				}
			} else {
				word = appendScalar(word, plain)
			}
		}
		for len(word) > 0 {
			r, size := utf8.DecodeRune(word)
			t, word = append(t, char{r, tint}), word[size:]
		}
	}
	return t
}

func appendScalar(word []byte, v reflect.Value) []byte {
	switch {
	case v.CanInt():
		return strconv.AppendInt(word, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(word, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(word, v.Float(), 'f', 2, 64)
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(word, v.Bool())
	}
	return append(word, '?')
}

func (n count) append(word []byte) []byte {
	unit := 0
	for ; n >= 1_000_000 || unit > 0 && n >= 10_000; n /= 1000 {
		unit++
	}
	return append(strconv.AppendInt(word, int64(n), 10), [...]string{"", "k", "M", "G", "T", "P"}[unit]...)
}

func (v millis) append(word []byte) []byte {
	decimals := 1
	if v < 1 {
		decimals = 3
	} else if v < 10 {
		decimals = 2
	}
	return strconv.AppendFloat(word, float64(v), 'f', decimals, 32)
}

// cut returns the first row of at most so many characters, which ends between words if it can.
func (t text) cut(columns int) (row, rest text) {
	space := 0
	for k, c := range t {
		if c.rune == ' ' {
			space = k
		}
		switch {
		case c.rune == '\n':
			return t[:k], t[k+1:]
		case k == columns && space > 0:
			return t[:space], t[space+1:]
		case k == columns:
			return t[:k], t[k:]
		}
	}
	return t, nil
}
