// Package text scans a file as lines, words, numbers or binary records.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// Decode obeys a byte-order mark, and leaves bytes that have none as they are.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Scanner streams a file as lines, words, numbers or binary records, without allocating.
// What it returns is valid until it reads on.
type Scanner struct {
	source io.Reader
	buffer []byte
	unread []byte // the end of buffer
	hasCR  bool   // the buffer holds a carriage return
	err    error  // why the source gives no more

	Line         []byte // what is left of the current line
	Number       int    // of the current line
	Unterminated bool   // the current line is the last and has no line ending
	decimalComma bool   // a number has been written as 1,5
}

// NewScanner returns a scanner that is before the first line of r.
func NewScanner(r io.Reader) *Scanner { return &Scanner{source: r, buffer: make([]byte, 32<<10)} }

// fill reads more bytes, and reports whether there were any.
func (s *Scanner) fill() bool {
	if s.err != nil {
		return false
	}
	kept := len(s.unread)
	if kept == len(s.buffer) {
		if kept >= limit.LineBytes {
			s.err = limit.Exceeded("bytes in a line", limit.LineBytes)
			return false
		}
		s.buffer = make([]byte, 2*kept)
	}
	copy(s.buffer, s.unread)
	var n int
	n, s.err = io.ReadFull(s.source, s.buffer[kept:])
	s.unread = s.buffer[:kept+n]
	s.hasCR = bytes.IndexByte(s.unread, '\r') >= 0
	return n > 0
}

// failure returns why reading stopped, or nil if the file simply ended.
func (s *Scanner) failure() error {
	switch {
	case s.err == nil, errors.Is(s.err, io.EOF), errors.Is(s.err, io.ErrUnexpectedEOF):
		return nil
	case errors.Is(s.err, limit.ErrExceeded):
		return s.err
	}
	return report.Unreadable(s.err)
}

// CutShort returns the error for a file that stops where more must follow.
func (s *Scanner) CutShort() error {
	if err := s.failure(); err != nil {
		return err
	}
	return report.Damaged("the file ends too soon")
}

// Take returns the next n bytes, or nil if there are fewer.
func (s *Scanner) Take(n int) []byte {
	for len(s.unread) < n {
		if !s.fill() {
			return nil
		}
	}
	record := s.unread[:n]
	s.unread = s.unread[n:]
	return record
}

// NextLine moves to the next line, which LF, CRLF or CR ends, and reports whether there is one.
func (s *Scanner) NextLine() bool {
	end := s.lineEnd()
	for end+1 >= len(s.unread) && s.fill() { // one byte more, to tell CR from CRLF
		end = s.lineEnd()
	}
	if len(s.unread) == 0 || s.err != nil && s.failure() != nil {
		s.Line = nil
		return false
	}
	s.Number++
	s.Line, s.unread = s.unread[:end], s.unread[end:]
	switch {
	case len(s.unread) == 0:
		s.Unterminated = true
	case len(s.unread) > 1 && s.unread[0] == '\r' && s.unread[1] == '\n':
		s.unread = s.unread[2:]
	default:
		s.unread = s.unread[1:]
	}
	return true
}

// lineEnd returns the index of the first CR or LF in what is unread, or the length of that.
func (s *Scanner) lineEnd() int {
	text := s.unread
	if !s.hasCR {
		if end := bytes.IndexByte(text, '\n'); end >= 0 {
			return end
		}
		return len(text)
	}
	const window = 256 // or a file with CR alone is searched to its end for each line
	for start := 0; start < len(text); start += window {
		chunk := text[start:min(start+window, len(text))]
		end := bytes.IndexByte(chunk, '\n')
		if end >= 0 {
			chunk = chunk[:end]
		}
		if cr := bytes.IndexByte(chunk, '\r'); cr >= 0 {
			return start + cr
		}
		if end >= 0 {
			return start + end
		}
	}
	return len(text)
}

// NextStatement is NextLine for OBJ and MTL, where a final backslash continues a line.
func (s *Scanner) NextStatement() bool {
	if !s.NextLine() {
		return false
	}
	continues := func() bool { return len(s.Line) > 0 && s.Line[len(s.Line)-1] == '\\' }
	if !continues() || bytes.IndexByte(s.Line, '#') >= 0 { // a comment may end with a Windows path
		return true
	}
	var joined []byte
	for continues() && len(joined) < limit.LineBytes {
		joined = append(append(joined, s.Line[:len(s.Line)-1]...), ' ')
		s.NextLine()
	}
	s.Line = slices.Concat(joined, s.Line)
	return true
}

// More skips blanks and reports whether the line holds anything but a comment after them.
func (s *Scanner) More() bool {
	for i, c := range s.Line {
		if c > ' ' {
			s.Line = s.Line[i:]
			return c != '#'
		}
	}
	s.Line = nil
	return false
}

// MoreInFile is like More, but moves on through the lines until one holds something.
func (s *Scanner) MoreInFile() bool {
	for !s.More() {
		if !s.NextLine() {
			return false
		}
	}
	return true
}

// Word returns the line's next word, which is empty at its end.
func (s *Scanner) Word() []byte {
	s.More()
	end := 0
	for end < len(s.Line) && s.Line[end] > ' ' {
		end++
	}
	word := s.Line[:end]
	s.Line = s.Line[end:]
	return word
}

// Keyword returns the line's next word in lower case.
func (s *Scanner) Keyword() []byte {
	word := s.Word()
	for i, c := range word {
		if 'A' <= c && c <= 'Z' {
			word[i] = c + 'a' - 'A'
		}
	}
	return word
}

// Rest returns what is left of the line: a name, which may hold spaces.
func (s *Scanner) Rest() string {
	name := bytes.TrimFunc(s.Line, func(r rune) bool { return r <= ' ' })
	if comment := bytes.Index(name, []byte(" # ")); comment >= 0 {
		name = bytes.TrimSpace(name[:comment])
	}
	s.Line = nil
	return string(name)
}

// At adds the line's number to an error.
func (s *Scanner) At(err error) error { return fmt.Errorf("line %d: %w", s.Number, err) }

// Finish reports how the reading of a text file went, once it has been read to its end.
func (s *Scanner) Finish(l *report.Log) error {
	if s.decimalComma {
		l.Warn("numbers are written with commas, which are read as decimal points")
	}
	if err := s.failure(); err != nil {
		return fmt.Errorf("line %d: %w", s.Number+1, err)
	}
	return nil
}
