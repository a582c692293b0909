package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/respawn/respawn/internal/compare"
)

// A chart is laid out in percent of its plot, so that the page can stretch it to any width while
// its text keeps its size.
type chart struct {
	Title  string // for those who cannot see it
	Height int    // in pixels
	X, Y   axis
	Lines  []line
	Dots   []dot
	Marks  []dot // collections
	Rules  []rule
}

type axis struct {
	lo, hi float64
	Ticks  []tick
}

type tick struct {
	At    float64
	Label string
}

type line struct {
	Class, Points string
	Filled        bool
}

type dot struct {
	Class, Hint string
	X, Y        float64
}

// A rule is a dashed line with a label at its start.
type rule struct {
	X1, Y1, X2, Y2 float64
	Label          string
	Before         bool // the label ends at the line
}

type point struct{ x, y float64 }

// linear returns an axis over at least lo to hi that ends on round numbers.
func linear(lo, hi float64, steps int, label func(float64) string) axis {
	rough := max(hi-lo, 1e-3*float64(steps)) / float64(steps)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= rough {
			step = factor * power
		}
	}
	first := math.Floor(lo / step)
	last := max(math.Ceil(hi/step), first+1)
	a := axis{lo: first * step, hi: last * step}
	for k := first; k <= last; k++ {
		a.mark(k*step, label(k*step))
	}
	return a
}

func (a *axis) mark(value float64, label string) { a.Ticks = append(a.Ticks, tick{a.at(value), label}) }

// at returns the place of a value, from 0 to 100.
func (a *axis) at(value float64) float64 { return math.Round(1e4*(value-a.lo)/(a.hi-a.lo)) / 100 }

// place turns y over, as SVG's runs downwards.
func (c *chart) place(p point) (x, y float64) {
	return c.X.at(p.x), math.Round(100*(100-c.Y.at(p.y))) / 100
}

func (c *chart) addLine(class string, points []point, filled bool) {
	var text strings.Builder
	for _, p := range points {
		x, y := c.place(p)
		fmt.Fprintf(&text, "%v,%v ", x, y)
	}
	c.Lines = append(c.Lines, line{class, text.String(), filled})
}

func (c *chart) dot(class, hint string, p point) dot {
	x, y := c.place(p)
	return dot{class, hint, x, y}
}

func (c *chart) addRule(from, to point, label string) {
	r := rule{Label: label}
	r.X1, r.Y1 = c.place(from)
	r.X2, r.Y2 = c.place(to)
	r.Before = r.X1 > 50
	c.Rules = append(c.Rules, r)
}

// addLevel draws a rule across the chart, if it is in range.
func (c *chart) addLevel(y float64, label string) {
	if y <= c.Y.hi {
		c.addRule(point{c.X.lo, y}, point{c.X.hi, y}, label)
	}
}

func ms(value float64) string { return fmt.Sprintf("%.6g ms", value) }

func count(value float64) string {
	if value >= 10_000 {
		return compare.Number(value/1000) + "k"
	}
	return compare.Number(value)
}
