// Package memo remembers values that are costly to build.
package memo

// Map remembers values that are costly to build. The zero value is empty.
type Map[K comparable, V any] map[K]V

// Get returns the value for key, which build supplies the first time. A failure is not remembered.
func (m *Map[K, V]) Get(key K, build func() (V, error)) (V, error) {
	if value, ok := (*m)[key]; ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		if *m == nil {
			*m = Map[K, V]{}
		}
		(*m)[key] = value
	}
	return value, err
}
