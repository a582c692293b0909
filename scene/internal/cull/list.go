package cull

// List is a run of objects that are drawn alike.
type List struct {
	First, Count int32
	Class
}

// Class is what the objects of a list have in common.
type Class uint8

const (
	mirrored Class = 1 << iota
	faded
	classesPerLevel

	classes = MaxLevels * classesPerLevel
)

// Level returns their level of detail.
func (c Class) Level() uint8 { return uint8(c / classesPerLevel) }

// Mirrored reports whether their scale turns their triangles' winding round.
func (c Class) Mirrored() bool { return c&mirrored != 0 }

// Faded reports whether their opacity makes opaque parts transparent.
func (c Class) Faded() bool { return c&faded != 0 }

// A classSet has a bit for each class.
type classSet uint64

func (s classSet) has(c Class) bool { return s>>c&1 != 0 }

// extend adds objects that follow those of the last list, to that list if it is of the same class.
func (c Class) extend(lists []List, first, count int32) []List {
	switch last := len(lists) - 1; {
	case count == 0:
	case last >= 0 && lists[last].Class == c:
		lists[last].Count += count
	default:
		lists = append(lists, List{first, count, c})
	}
	return lists
}

// end returns the index after the last list.
func end(lists []List) int32 {
	if len(lists) == 0 {
		return 0
	}
	return lists[len(lists)-1].First + lists[len(lists)-1].Count
}
