package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decodeText obeys a byte-order mark, and leaves bytes that have none as they are.
func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// scanner streams a file as lines, words, numbers or binary records, without allocating.
// What it returns is valid until it reads on.
type scanner struct {
	source io.Reader
	buffer []byte
	unread []byte // the end of buffer
	hasCR  bool   // the buffer holds a carriage return
	err    error  // why the source gives no more

	line         []byte // what is left of the current line
	number       int    // of the current line
	unterminated bool   // the current line is the last and has no line ending
	decimalComma bool   // a number has been written as 1,5
}

func newScanner(r io.Reader) *scanner { return &scanner{source: r, buffer: make([]byte, 32<<10)} }

// fill reads more bytes, and reports whether there were any.
func (s *scanner) fill() bool {
	if s.err != nil {
		return false
	}
	kept := len(s.unread)
	if kept == len(s.buffer) {
		if kept >= maxLine {
			s.err = tooMany("bytes in a line", maxLine)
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
func (s *scanner) failure() error {
	switch {
	case s.err == nil, errors.Is(s.err, io.EOF), errors.Is(s.err, io.ErrUnexpectedEOF):
		return nil
	case errors.Is(s.err, errLimit):
		return s.err
	}
	return unreadable(s.err)
}

// cutShort returns the error for a file that stops where more must follow.
func (s *scanner) cutShort() error {
	if err := s.failure(); err != nil {
		return err
	}
	return damaged("the file ends too soon")
}

// take returns the next n bytes, or nil if there are fewer.
func (s *scanner) take(n int) []byte {
	for len(s.unread) < n {
		if !s.fill() {
			return nil
		}
	}
	record := s.unread[:n]
	s.unread = s.unread[n:]
	return record
}

// nextLine moves to the next line, which LF, CRLF or CR ends, and reports whether there is one.
func (s *scanner) nextLine() bool {
	end := s.lineEnd()
	for end+1 >= len(s.unread) && s.fill() { // one byte more, to tell CR from CRLF
		end = s.lineEnd()
	}
	if len(s.unread) == 0 || s.err != nil && s.failure() != nil {
		s.line = nil
		return false
	}
	s.number++
	s.line, s.unread = s.unread[:end], s.unread[end:]
	switch {
	case len(s.unread) == 0:
		s.unterminated = true
	case len(s.unread) > 1 && s.unread[0] == '\r' && s.unread[1] == '\n':
		s.unread = s.unread[2:]
	default:
		s.unread = s.unread[1:]
	}
	return true
}

// lineEnd returns the index of the first CR or LF in what is unread, or the length of that.
func (s *scanner) lineEnd() int {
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

// nextStatement is nextLine for OBJ and MTL, where a final backslash continues a line.
func (s *scanner) nextStatement() bool {
	if !s.nextLine() {
		return false
	}
	continues := func() bool { return len(s.line) > 0 && s.line[len(s.line)-1] == '\\' }
	if !continues() || bytes.IndexByte(s.line, '#') >= 0 { // a comment may end with a Windows path
		return true
	}
	var joined []byte
	for continues() && len(joined) < maxLine {
		joined = append(append(joined, s.line[:len(s.line)-1]...), ' ')
		s.nextLine()
	}
	s.line = slices.Concat(joined, s.line)
	return true
}

// more skips blanks and reports whether the line holds anything but a comment after them.
func (s *scanner) more() bool {
	for i, c := range s.line {
		if c > ' ' {
			s.line = s.line[i:]
			return c != '#'
		}
	}
	s.line = nil
	return false
}

// moreInFile is like more, but moves on through the lines until one holds something.
func (s *scanner) moreInFile() bool {
	for !s.more() {
		if !s.nextLine() {
			return false
		}
	}
	return true
}

// word returns the line's next word, which is empty at its end.
func (s *scanner) word() []byte {
	s.more()
	end := 0
	for end < len(s.line) && s.line[end] > ' ' {
		end++
	}
	word := s.line[:end]
	s.line = s.line[end:]
	return word
}

// keyword returns the line's next word in lower case.
func (s *scanner) keyword() []byte {
	word := s.word()
	for i, c := range word {
		if 'A' <= c && c <= 'Z' {
			word[i] = c + 'a' - 'A'
		}
	}
	return word
}

// rest returns what is left of the line: a name, which may hold spaces.
func (s *scanner) rest() string {
	name := bytes.TrimFunc(s.line, func(r rune) bool { return r <= ' ' })
	if comment := bytes.Index(name, []byte(" # ")); comment >= 0 {
		name = bytes.TrimSpace(name[:comment])
	}
	s.line = nil
	return string(name)
}

// at adds the line's number to an error.
func (s *scanner) at(err error) error { return fmt.Errorf("line %d: %w", s.number, err) }

// finish reports how the reading of a text file went, once it has been read to its end.
func (s *scanner) finish(l *loader) error {
	if s.decimalComma {
		l.warn("numbers are written with commas, which are read as decimal points")
	}
	if err := s.failure(); err != nil {
		return fmt.Errorf("line %d: %w", s.number+1, err)
	}
	return nil
}
