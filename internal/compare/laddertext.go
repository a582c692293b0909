package compare

import (
	"fmt"
	"strings"

	"github.com/respawn/respawn/internal/measure"
)

// fromPlain reports whether the first rung is drawn as g3n alone would draw it.
func (p *ladderPlan) fromPlain() bool {
	return p.drawn && !p.unmeasured && (p.instanced || p.first.FirstTriangles > 0)
}

func (p *ladderPlan) title(rung string) string {
	switch {
	case rung == plainRung && p.fromPlain():
		return "plain g3n"
	case rung == plainRung:
		return Unpooled
	case rung == levelsRung:
		return "levels of detail"
	}
	return rung
}

// String says what the step gives, as in "3.2× as fast".
func (s Step) String() string {
	switch {
	case s.Speedup == 0:
		return string(s.Outcome)
	case s.Speedup >= 1.5:
		return times(s.Speedup) + " as fast"
	case s.Speedup <= 1/1.5:
		return times(1/s.Speedup) + " as slow"
	case s.Speedup > 1:
		return fmt.Sprintf("%.2g%% less time", 100*(1-1/s.Speedup))
	}
	return fmt.Sprintf("%.2g%% more time", 100*(1/s.Speedup-1))
}

func times(factor float64) string {
	if factor < 9.95 {
		return fmt.Sprintf("%.1f×", factor)
	}
	return Number(int(factor+0.5)) + "×"
}

// gain is about the whole way up the first group of rungs.
func (l *Ladder) gain(p *ladderPlan, group []*Rung) string {
	from, to := group[0], group[len(group)-1]
	text := "Against " + from.Title
	switch {
	case !p.drawn:
		text += " and without drawing"
	case from.Share < 1:
		text += fmt.Sprintf(" and with %s of the %s objects", Number(from.Live), Number(l.Rungs[len(l.Rungs)-1].Live))
	}
	before, after := Number(from.Ms.Median), Number(to.Ms.Median)
	switch l.Total.Outcome {
	case OtherWork:
		return "The rungs did not do the same work, so the gain over " + from.Title + " is not known."
	case TooFewRuns:
		return text + fmt.Sprintf(", the median frame took %s ms instead of %s, in too few runs to tell that from noise.", after, before)
	case NoDifference:
		text += ", the median frame is not measurably faster"
	case Faster, Slower:
		text += fmt.Sprintf(", the median frame takes %s ms instead of %s (%s)", after, before, l.Total)
	}
	var fewer []string
	if from.AllocsPerFrame >= to.AllocsPerFrame+1 {
		fewer = append(fewer, fmt.Sprintf("%s allocations instead of %s", Number(to.AllocsPerFrame), Number(from.AllocsPerFrame)))
	}
	if from.DrawCalls > to.DrawCalls {
		fewer = append(fewer, fmt.Sprintf("%s instead of %s", count(to.DrawCalls, "draw call"), Number(from.DrawCalls)))
	}
	if fewer != nil {
		text += ", with " + list(fewer)
	}
	if text += "."; l.Total.Outcome == NoDifference && strings.HasPrefix(p.pooled.Renderer, "llvmpipe") {
		text += " This renderer is software: a GPU, or more objects, may show a gain in time."
	}
	if top := l.Rungs[len(l.Rungs)-1]; from.Share < 1 {
		text += fmt.Sprintf(" With all of them it takes %s ms, where a trial of %s took %s.", Number(top.Ms.Median), from.Title, p.firstTime())
	}
	return text
}

// firstTime returns how long a frame of the first trial took.
func (p *ladderPlan) firstTime() string {
	if p.first.TooSlow {
		return "over " + Number(measure.Ms(frameLimit)) + " ms"
	}
	return Number(p.first.MsP50) + " ms"
}

func list(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func (l *Ladder) measured(p *ladderPlan) string {
	first, last := l.Rungs[0], l.Rungs[len(l.Rungs)-1]
	length := func(r *Rung) string { return fmt.Sprintf("%s of %s", count(r.Runs, "run"), count(r.Frames, "frame")) }
	var said []string
	say := func(format string, args ...any) { said = append(said, fmt.Sprintf(format, args...)) }
	if p.fromPlain() {
		say("Plain g3n is unpooled, and drawn node by node with full meshes.")
	}
	if first.Share < 1 {
		say("Its frames were too slow to repeat with all %s objects. So the first rungs have %s, and are %s each; the rest are %s.",
			Number(last.Live), Number(first.Live), length(first), length(last))
	} else {
		say("Each rung is %s.", length(first))
	}
	switch {
	case !p.drawn:
		say("Nothing was drawn, so there are no rungs for instancing and levels of detail.")
	case p.unmeasured:
		say("A frame of plain g3n took %s, and the game had no fewer objects when asked, so instancing and levels of detail are in every rung.", p.firstTime())
	case !p.fromPlain():
		say("No node pool was drawn, so there are no rungs for instancing and levels of detail.")
	default:
		if !p.instanced {
			say("Instancing is off, so it has no rung.")
		}
		if !p.hasLevels {
			say("Levels of detail change no triangle here, so they have no rung.")
		}
	}
	return strings.Join(said, " ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

func (l *Ladder) write(out *strings.Builder) {
	calls, triangles := l.Rungs[0].DrawCalls > 0, l.Rungs[0].Triangles > 0
	row := func(name, live, ms, spread, allocs, drawCalls, drawn, step string) {
		line := fmt.Sprintf("%-16s%9s %9s %-4s%11s", name, live, ms, spread, allocs)
		if calls {
			line += fmt.Sprintf(" %9s", drawCalls)
		}
		if triangles {
			line += fmt.Sprintf(" %11s", drawn)
		}
		out.WriteString(strings.TrimRight(line+"  "+step, " ") + "\n")
	}
	row("The ladder", "objects", "frame, ms", "", "allocations", "calls", "triangles", "this step")
	for _, r := range l.Rungs {
		var step string
		if r.Step != nil {
			step = r.Step.String()
		}
		row(r.Title, Number(r.Live), Number(r.Ms.Median), r.Ms.Spread(), Number(r.AllocsPerFrame), Number(r.DrawCalls), Number(r.Triangles), step)
	}
	wrap(out, "", l.Measured)
	out.WriteByte('\n')
	wrap(out, "", l.Gain)
}
