package scenefile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const backslashCure = `a backslash in double quotes starts an escape; write / instead, or use single quotes, as in 'models\ship.obj'`

// explain words a decoding error for someone who sees the file and not the Go types behind it.
func explain(err error, text []byte) string {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		err = &unknown.Errors[0]
	}
	var at *toml.DecodeError
	if !errors.As(err, &at) {
		return ": " + strings.TrimPrefix(err.Error(), "toml: ")
	}
	line, column := at.Position()
	cause := strings.TrimPrefix(at.Error(), "toml: ")
	key, offset := at.Key(), offsetOf(text, line, column)
	char, _ := utf8.DecodeRune(text[offset:])
	table, start, malformed := firstMalformed(text)
	switch field, known := lookUp(key); {
	case unknown == nil && offset < len(text) && char >= utf8.RuneSelf && !unicode.IsLetter(char): // pasted from a web page or a word processor
		cause = fmt.Sprintf("the character %#U cannot stand here; use plain spaces and quotes, and save as UTF-8", char)
	case malformed && offset >= start:
		// A bracket that is never closed is noticed lines later.
		line = 1 + bytes.Count(text[:start], []byte("\n"))
		cause = cureSyntax(table, string(text[start:offset]), string(text[offset:]), cause)
	case unknown == nil && (strings.Contains(cause, "already") || strings.Contains(cause, "redefin")):
		cause = cureRepeat(key, cause, bytes.HasPrefix(bytes.TrimSpace(text[offsetOf(text, line, 1):]), []byte("[")))
	case known < len(key) && len(keysOf(field.Type)) > 0:
		cause = suggest(key[known], field)
	case known > 0:
		cause = mustBe(key[:known], field)
	}
	return fmt.Sprintf(":%d: %s", line, cause)
}

// cureRepeat is for a key or a table that is defined twice. The decoder gives the whole path only of a table.
func cureRepeat(key toml.Key, cause string, table bool) string {
	if field, known := lookUp(key); table && known > 0 {
		return fmt.Sprintf("%s is given twice; it must be %s", strings.Join(key[:known], "."), field.Tag.Get("want"))
	}
	name := strings.Join(key, ".")
	if found := regexp.MustCompile(`key (.+) is already`).FindStringSubmatch(cause); found != nil {
		name = found[1]
	}
	return fmt.Sprintf("%.60s is given twice, in any letter case; give it once", name)
}

func mustBe(key toml.Key, field reflect.StructField) string {
	return fmt.Sprintf("%s must be %s", strings.Join(key, "."), field.Tag.Get("want"))
}

// offsetOf counts lines and columns from 1, and columns in bytes.
func offsetOf(text []byte, line, column int) (offset int) {
	for row := range bytes.Lines(text) {
		if line--; line <= 0 {
			break
		}
		offset += len(row)
	}
	return min(offset+max(column-1, 0), len(text))
}

// firstMalformed finds where the first expression that is not TOML starts, and the table that it is in.
func firstMalformed(text []byte) (table toml.Key, start int, found bool) {
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		e := parser.Expression()
		last := e.Raw
		if e.Kind != unstable.KeyValue {
			table = nil
			for part := e.Key(); part.Next(); {
				table, last = append(table, string(part.Node().Data)), part.Node().Raw
			}
		}
		start = int(last.Offset + last.Length)
	}
	blanks := regexp.MustCompile(`^[ \t]*\]{0,2}(\s|#.*)*`) // after what closes a table's name
	start += len(blanks.Find(text[start:]))
	// From the start of the line, since 2.5s is read as a whole expression and then a stray s.
	return table, bytes.LastIndexByte(text[:start], '\n') + 1, parser.Error() != nil
}

// cureSyntax says how to write an expression, which is given in two parts: up to its fault, and from there.
func cureSyntax(table toml.Key, before, after, cause string) string {
	after, _, _ = strings.Cut(after, "\n")
	whole := strings.TrimSpace(before + after)
	if after == "=" { // at the end of the file
		before, after = before+after, ""
	}
	assignments := regexp.MustCompile(`([\w.]+)["']?[ \t]*=[ \t]*`).FindAllStringSubmatchIndex(before, -1)
	switch {
	case regexp.MustCompile(`^\s*(//|/\*|;|--)`).MatchString(after):
		return "a comment starts with #, and a line ends without a semicolon"
	case regexp.MustCompile(`\r[^\n]`).MatchString(before + after):
		return "a line ends with a carriage return alone; save the file with LF or CRLF line ends"
	case strings.HasPrefix(whole, "["):
		return "a table starts with [camera], [[pool]] or [[spawner]], on a line of its own"
	case assignments == nil:
		return fmt.Sprintf("%.60q is not a setting; write key = value, as in model_size = 2, or start a comment with #", whole)
	}

	// The last key is one of an inline table, if it is not the first.
	first, last := assignments[0], assignments[len(assignments)-1]
	key := slices.Concat(table, strings.Split(strings.ToLower(before[first[2]:first[3]]), "."))
	field, known := lookUp(key)
	if known < len(key) && len(keysOf(field.Type)) > 0 {
		return suggest(key[known], field)
	}
	inner := slices.Concat(key, toml.Key{strings.ToLower(before[last[2]:last[3]])})
	if innerField, n := lookUp(inner); len(assignments) > 1 && n == len(inner) {
		key, field, known = inner, innerField, n
	}
	if known == 0 {
		return cause
	}
	value := before[last[1]:] + after
	bare, _, _ := strings.Cut(value, "#")
	bare = strings.TrimSpace(bare)
	switch {
	case strings.HasPrefix(value, `"`) && strings.Contains(value, `\`):
		return strings.Join(key[:known], ".") + ": " + backslashCure
	case field.Type.Kind() == reflect.String && bare != "" && len(bare) < 200 && !strings.ContainsAny(bare, "\"'{}[],\n"):
		return fmt.Sprintf("%s needs quotes; write %s = %q", strings.Join(key[:known], "."), key[known-1], strings.ReplaceAll(bare, `\`, "/"))
	}
	return mustBe(key[:known], field)
}

func root() reflect.StructField {
	return reflect.StructField{Type: reflect.TypeFor[file](), Tag: `toml:"the top of the file"`}
}

// keysOf returns the fields of a table or of a list of tables, and nothing for another type.
func keysOf(t reflect.Type) []reflect.StructField {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return reflect.VisibleFields(t)
}

// lookUp follows a key through the file's types. It returns the last field that it knew, and how
// many parts of the key that took.
func lookUp(key toml.Key) (field reflect.StructField, known int) {
	for field = root(); known < len(key); known++ {
		keys := keysOf(field.Type)
		k := slices.IndexFunc(keys, func(f reflect.StructField) bool { return strings.EqualFold(f.Tag.Get("toml"), key[known]) })
		if k < 0 {
			break
		}
		field = keys[k]
	}
	return field, known
}

// suggest looks in the key's own table first, then in all others: the key may be misplaced, and the
// decoder does not say in which inline table it stood.
func suggest(key string, table reflect.StructField) string {
	var words, tableNames []string
	for tables := []reflect.StructField{table, root()}; len(tables) > 0; tables = tables[1:] {
		for _, f := range keysOf(tables[0].Type) {
			words, tableNames, tables = append(words, f.Tag.Get("toml")), append(tableNames, tables[0].Tag.Get("toml")), append(tables, f)
		}
	}
	nearest := Nearest(key, words)
	if strings.EqualFold(nearest, key) {
		return fmt.Sprintf("unknown key %q here; it belongs in %s", key, tableNames[slices.Index(words, nearest)])
	}
	return fmt.Sprintf("unknown key %.60q; did you mean %q?", key, nearest)
}
