package nodes

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/respawn/respawn/scene/model/internal/report"
)

// In bytes. A name may shrink as it is cleaned.
const longestName, longestRead = 256, 1024

// Clean returns a name as it is listed: one that can be printed, and typed again.
func Clean(name string) string {
	name = name[:min(len(name), longestRead)]
	if len(name) < longestRead && !utf8.ValidString(name) { // OBJ states no encoding
		name, _ = charmap.Windows1252.NewDecoder().String(name) // every byte decodes
	}
	name = norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, name))
	return strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), longestName)], ""))
}

// An index finds the nodes of a tree by name.
type index struct {
	tree                 *Tree
	exact, folded, words map[string][]int // nil until a name is looked up
}

func (x *index) build() {
	x.exact, x.folded, x.words = map[string][]int{}, map[string][]int{}, map[string][]int{}
	for k, n := range x.tree.Nodes {
		lower := strings.ToLower(n.Name)
		x.exact[n.Name], x.folded[lower] = append(x.exact[n.Name], k), append(x.folded[lower], k)
	}
	for _, k := range x.tree.groups {
		for word := range strings.FieldsSeq(strings.ToLower(x.tree.Nodes[k].Name)) {
			x.words[word] = append(x.words[word], k)
		}
	}
}

// Finder returns a function that finds the first node of a name, as a choice would. It is safe for concurrent use.
func (t *Tree) Finder() func(name string) (node int, ok bool) {
	x := index{tree: &Tree{Nodes: t.Nodes, groups: t.groups}}
	build := sync.OnceFunc(x.build)
	return func(name string) (int, bool) {
		build()
		if found := x.find(name); found != nil {
			return slices.Min(found), true
		}
		return 0, false
	}
}

// subtrees marks the nodes of these names and their descendants.
func (x *index) subtrees(names []string, log *report.Log) ([]bool, error) {
	nodes := x.tree.Nodes
	marked := make([]bool, len(nodes))
	for _, given := range slices.Compact(slices.Sorted(slices.Values(names))) {
		list := []string{given}
		if strings.Contains(given, ",") && strings.Trim(Clean(given), ", ") != "" && x.find(given) == nil {
			list = slices.DeleteFunc(strings.Split(given, ","), func(name string) bool { return Clean(name) == "" })
		}
		for _, name := range list {
			found := x.find(name)
			if found == nil {
				return nil, x.unknown(given, name)
			}
			if !slices.ContainsFunc(found, func(k int) bool { return nodes[k].Triangles > 0 }) {
				log.Warn("the node %.100q has no triangles, so naming it changes nothing", Clean(name))
			}
			for _, k := range found {
				marked[k] = true
			}
		}
	}
	for k, n := range nodes {
		marked[k] = marked[k] || n.Parent != Root && marked[n.Parent]
	}
	return marked, nil
}

// find takes the strictest reading of a name that some node answers to, so that "Head" and "head"
// stay apart in a file that has both.
func (x *index) find(name string) (found []int) {
	if x.exact == nil {
		x.build()
	}
	name = Clean(name)
	lower := strings.ToLower(name)
	for _, found := range [...][]int{x.exact[name], x.folded[lower], x.words[lower]} {
		if found != nil {
			return found
		}
	}
	if pieces := strings.Split(lower, "*"); len(pieces) > 1 {
		for candidate, nodes := range x.folded {
			if matches(candidate, pieces) {
				found = append(found, nodes...)
			}
		}
	}
	return found
}

// matches reports whether name is two or more pieces with any text between them.
func matches(name string, pieces []string) bool {
	name, ok := strings.CutPrefix(name, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, name, ok = strings.Cut(name, piece)
		}
	}
	return ok && strings.HasSuffix(name, pieces[len(pieces)-1])
}

// unknown is the error for a name, which is all or part of what was given.
func (x *index) unknown(given, name string) error {
	if name != given {
		if whole := x.nearest(given); strings.Contains(whole, ",") {
			return fmt.Errorf("no node is named %.100q; did you mean %q? Give a name that has a comma by itself", Clean(given), whole)
		}
	}
	return fmt.Errorf("no node is named %.100q; did you mean %q?", Clean(name), x.nearest(name))
}

// nearest prefers a name that holds the word, as "1H_Sword" does "sword", and then the fewest edits.
func (x *index) nearest(word string) (nearest string) {
	const mostCompared, longest = 50_000, 64 // keep an error quick
	bare := func(s string) string {
		s = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, norm.NFD.String(s))
		return s[:min(len(s), longest)]
	}
	word, least := bare(Clean(word)), math.MaxInt
	for k, n := range x.tree.Nodes[:min(len(x.tree.Nodes), mostCompared)] {
		if x.exact[n.Name][0] != k {
			continue
		}
		name := bare(n.Name)
		// An edit counts for more than a letter that was only left untyped.
		cost := 4*levenshtein.ComputeDistance(word, name) - 3*max(len(name)-len(word), 0)
		if !strings.Contains(name, word) {
			cost += 4
		}
		if cost < least {
			nearest, least = n.Name, cost
		}
	}
	return nearest
}

// quote lists names for a message.
func quote(names []string) string {
	const most = 8
	quoted := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprint("and ", len(names)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}
