package compare

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const columns = 100

// Title says what was run.
func (c *Comparison) Title() string {
	r := c.Baseline
	title := plain(r.Scene)
	if r.Model != "" {
		title += fmt.Sprintf(": %s × %s", Number(r.N), plain(r.Model))
	}
	if r.Rate > 0 {
		title += fmt.Sprintf(", %s spawns a second", Number(r.Rate))
	}
	return title
}

// WriteText writes the table, the verdict, the notes and the ladder.
func (c *Comparison) WriteText(w io.Writer) error {
	var out strings.Builder
	wrap(&out, "", fmt.Sprintf("%s; %d runs of %s frames; %s", c.Title(), c.Runs, Number(c.Baseline.Frames), plain(c.Baseline.Display())))
	out.WriteByte('\n')

	c.writeRow(&out, "", func(m *Mode) [3]string { return [3]string{m.Label} })
	for _, metric := range c.Metrics() {
		if !metric.brief {
			continue
		}
		name := strings.TrimSuffix(metric.Name+", "+metric.Unit, ", ")
		if metric.Group == Phases {
			name = "  " + name
		}
		c.writeRow(&out, name, func(m *Mode) [3]string {
			f := m.Figures[metric.Key]
			return [3]string{Number(metric.Shown(f.Median)), f.Spread(), f.Change()}
		})
	}
	legend := "Medians of the runs ± 95%% interval, and the change from %s; ~ is within the noise.\n\n"
	if c.Runs < MinRuns {
		legend = "Medians of the runs; ? is a change from %s that needs more runs to be judged.\n\n"
	}
	fmt.Fprintf(&out, legend, c.Baseline.Label)

	wrap(&out, "", c.Verdict())
	out.WriteByte('\n')
	for _, note := range c.Notes() {
		wrap(&out, fmt.Sprintf("%-12s", note.Topic), note.Text)
	}
	if c.Ladder != nil {
		out.WriteByte('\n')
		c.Ladder.write(&out)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeRow takes a value, a spread and a change from each mode. Modes that do not fit go on a
// second line.
func (c *Comparison) writeRow(out *strings.Builder, name string, cell func(*Mode) [3]string) {
	const perLine = 3
	line := fmt.Sprintf("%-20s", name)
	for k, m := range c.Modes {
		parts := cell(m)
		if m == c.Baseline {
			parts[2] = ""
		}
		line += fmt.Sprintf("%12s %-4s %5s ", parts[0], parts[1], parts[2])
		if k%perLine == perLine-1 || k == len(c.Modes)-1 {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", 20)
		}
	}
}

// wrap writes text after a head, and hangs further lines under its start.
func wrap(out *strings.Builder, head, text string) {
	line, empty := head, true
	for word := range strings.FieldsSeq(text) {
		switch {
		case empty:
			line, empty = line+word, false
		case utf8.RuneCountInString(line+word) < columns:
			line += " " + word
		default:
			out.WriteString(line + "\n")
			line = strings.Repeat(" ", len(head)) + word
		}
	}
	out.WriteString(line + "\n")
}

// Number formats a value with about three digits, and thousands set apart.
func Number[T int | float64](value T) string {
	v := math.Abs(float64(value))
	switch {
	case value < 0:
		return "-" + Number(v)
	case v >= 99.95 || v == math.Trunc(v):
		return message.NewPrinter(language.English).Sprintf("%.0f", v)
	case v >= 9.995:
		return fmt.Sprintf("%.1f", v)
	case v >= 0.9995:
		return fmt.Sprintf("%.2f", v)
	case v >= 0.001:
		return fmt.Sprintf("%.3f", v)
	}
	return "<0.001"
}

// plain keeps a name from starting a new line or steering the terminal.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, name)
}
