package text

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/respawn/respawn/scene/model/internal/report"
)

// Float reads the line's next number, which may be NaN or infinite.
func (s *Scanner) Float() (float64, error) {
	if !s.More() {
		return 0, report.Damaged("a number is missing")
	}
	if value, n := shortDecimal(s.Line); n > 0 {
		s.Line = s.Line[n:]
		return value, nil
	}
	word := s.Word()
	if bytes.Contains(word, []byte(".#")) { // Microsoft's C library prints NaN as -1.#IND or 1.#QNAN
		return math.NaN(), nil
	}
	word, comment, _ := bytes.Cut(word, []byte("#"))
	if comment != nil {
		s.Line = nil
	}
	text := string(word)
	if comma := strings.IndexByte(text, ','); comma >= 0 && comma < len(text)-1 {
		text = text[:comma] + "." + text[comma+1:]
		s.decimalComma = true
	}
	value, err := strconv.ParseFloat(text, 64)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return value, nil
	}
	if strings.HasPrefix(strings.TrimLeft(strings.ToLower(text), "+-"), "nan") { // -nan, nan(ind)
		return math.NaN(), nil
	}
	return 0, report.Damaged("%.40q is not a number", word)
}

// Floats fills values from the line, which must hold at least least of them, and counts them.
func (s *Scanner) Floats(values []float64, least int) (n int, err error) {
	for ; n < len(values) && (n < least || s.More()); n++ {
		if values[n], err = s.Float(); err != nil {
			return n, err
		}
	}
	return n, nil
}

// shortDecimal parses the word that text begins with and returns its length, or 0 to leave it to
// strconv. It finds the word's end and its value in one pass, where nearly all of a text file's
// time goes. Its error is an ulp or two of a float64, which a float32 does not see.
func shortDecimal(text []byte) (value float64, n int) {
	const mostDigits, mostExponent = 19, 200 // what a uint64 holds; far from overflow
	if text[0] == '-' || text[0] == '+' {
		n = 1
	}
	mantissa, end := digits(text, n, 0)
	count, exponent := end-n, 0
	if n = end; n < len(text) && text[n] == '.' {
		mantissa, end = digits(text, n+1, mantissa)
		count, exponent, n = count+end-n-1, n+1-end, end
	}
	if n < len(text) && text[n]|0x20 == 'e' {
		power, length := Integer(text[n+1:])
		if length == 0 || power > mostExponent || power < -mostExponent {
			return 0, 0
		}
		exponent, n = exponent+int(power), n+1+length
	}
	if count == 0 || count > mostDigits || n < len(text) && text[n] > ' ' {
		return 0, 0
	}
	if exponent < 0 {
		value = float64(mantissa) / math.Pow10(-exponent)
	} else {
		value = float64(mantissa) * math.Pow10(exponent)
	}
	if text[0] == '-' {
		value = -value
	}
	return value, n
}

// digits appends the decimal digits at text[i:] to value, and returns where they end.
func digits(text []byte, i int, value uint64) (uint64, int) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return value, i
}

// Integer parses the integer that text begins with and returns its length, which is 0 for none.
func Integer(text []byte) (value int64, n int) {
	const mostDigits = 18 // what an int64 holds
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		n = 1
	}
	magnitude, end := digits(text, n, 0)
	switch {
	case end == n || end-n > mostDigits:
		return 0, 0
	case text[0] == '-':
		return -int64(magnitude), end
	}
	return int64(magnitude), end
}
