package scenefile

import (
	"errors"
	"fmt"
	"strings"
)

// Names is a list of the names of nodes, in a form that == compares. The zero value is empty.
type Names string

const nameEnd = "\x00"

// With returns the list with one more name.
func (n Names) With(name string) (Names, error) {
	if strings.TrimSpace(name) == "" || strings.Contains(name, nameEnd) {
		return n, errors.New("give the name of a node; -inspect lists those of a model")
	}
	return n + Names(name) + nameEnd, nil
}

// List returns the names.
func (n Names) List() []string {
	return strings.FieldsFunc(string(n), func(r rune) bool { return string(r) == nameEnd })
}

func (c *checker) names(key string, list []string) (names Names) {
	if len(list) > maxNames {
		c.fail(key, fmt.Errorf("there are %d names, and the limit is %d; a * in one matches any text", len(list), maxNames))
		return ""
	}
	var joined strings.Builder
	for _, name := range list {
		one, err := Names("").With(name)
		c.fail(key, err)
		joined.WriteString(string(one))
	}
	return Names(joined.String())
}
