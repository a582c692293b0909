package scenefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Choose returns the index of word among words, in any letter case. Its error offers the nearest.
func Choose(word string, words []string) (int, error) {
	if k := slices.IndexFunc(words, func(w string) bool { return strings.EqualFold(w, strings.TrimSpace(word)) }); k >= 0 {
		return k, nil
	}
	return 0, fmt.Errorf("%.60q is not one of %s; did you mean %q?", word, strings.Join(words, ", "), Nearest(word, words))
}

// Nearest returns the one of words that takes the fewest edits to make from word.
func Nearest(word string, words []string) string {
	clip := func(s string) string { return strings.ToLower(s[:min(len(s), 60)]) }
	return slices.MinFunc(words, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(clip(word), clip(a)), levenshtein.ComputeDistance(clip(word), clip(b)))
	})
}
