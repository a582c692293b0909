package report

import (
	"fmt"
	"slices"
	"strings"
)

// Log gathers what one read has to tell. The zero value is empty.
type Log struct {
	warnings  []string
	unread    []string
	explained []string // those of unread that a warning of their own tells of
}

// PointsAndLines is what every format calls geometry that has no area.
const PointsAndLines = "points and lines"

// Warn records a fault that the model can be shown in spite of, once however often it recurs.
func (l *Log) Warn(format string, args ...any) {
	const most = 20
	if len(l.warnings) <= most {
		l.warnings = appendNew(l.warnings, fmt.Sprintf(format, args...), most, "further warnings are left out")
	}
}

// Ignore records a kind of thing that the file has and the model lacks, such as "cameras".
func (l *Log) Ignore(what string) {
	const most = 40
	l.unread = appendNew(l.unread, what, most, "and more")
}

// IgnoreIf is Ignore for what the file may not have.
func (l *Log) IgnoreIf(present bool, what string) {
	if present {
		l.Ignore(what)
	}
}

// IgnoreAndWarn is Ignore for a loss that needs more words than its name.
func (l *Log) IgnoreAndWarn(what, format string, args ...any) {
	before := len(l.warnings)
	l.Ignore(what)
	if l.Warn(format, args...); len(l.warnings) > before {
		l.explained = append(l.explained, what)
	}
}

// appendNew appends a line that a list lacks. After the most that it may have comes one to say so.
func appendNew(list []string, line string, most int, overflow string) []string {
	switch {
	case len(list) > most, slices.Contains(list, line):
		return list
	case len(list) == most:
		return append(list, overflow)
	}
	return append(list, line)
}

// Unread returns what was ignored, in the order in which it was met.
func (l *Log) Unread() []string { return l.unread }

// Warnings returns the faults, and then one line for all that was ignored and that they do not name.
func (l *Log) Warnings() []string {
	rest := slices.DeleteFunc(slices.Clone(l.unread), func(what string) bool { return slices.Contains(l.explained, what) })
	if len(rest) == 0 {
		return l.warnings
	}
	return append(slices.Clip(l.warnings), "not read: "+strings.Join(rest, ", "))
}
