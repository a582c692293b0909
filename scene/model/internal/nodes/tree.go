// Package nodes lists the named nodes of a file, and works out which of them a read keeps.
package nodes

import (
	"errors"
	"fmt"
	"slices"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/memo"
	"github.com/respawn/respawn/scene/model/internal/report"
)

// Root stands for all that lies under no named node.
const Root = -1

// ErrNone is the error for a choice among the nodes of a model that has none.
var ErrNone = errors.New("it has no named nodes to choose from; only the nodes of a glTF file and the objects and groups of an OBJ file can be chosen")

// Node is a named node. Its triangles include those of its descendants.
type Node struct {
	Name            string
	Parent          int
	Triangles, Kept int
}

// Tree is the named nodes of one file. A reader adds them and counts their triangles, calls
// [Tree.Choose], and builds what [Tree.Keeps]. The zero value is empty and keeps everything.
type Tree struct {
	Only, Without []string
	Nodes         []Node // a parent comes before its children

	groups  []int // nodes that also answer to each word of their name
	unnamed int   // triangles under no node
	full    bool  // nodes were left off the list
	kept    []bool

	longNames memo.Map[string, string]
}

// Chooses reports whether any names were given.
func (t *Tree) Chooses() bool { return len(t.Only)+len(t.Without) > 0 }

// Add returns a new node under parent. What has no name counts as its parent.
func (t *Tree) Add(name string, parent int) int {
	if name = t.listed(name); name == "" {
		return parent
	}
	if len(t.Nodes) == limit.Nodes {
		t.full = true
		return parent
	}
	t.Nodes = append(t.Nodes, Node{Name: name, Parent: parent})
	return len(t.Nodes) - 1
}

// listed cleans a long name once, since a glTF node with many parents is added for each.
func (t *Tree) listed(name string) string {
	const short = 64
	if len(name) <= short {
		return Clean(name)
	}
	name = name[:min(len(name), longestRead)]
	cleaned, _ := t.longNames.Get(name, func() (string, error) { return Clean(name), nil })
	return cleaned
}

// AddGroup is Add for an OBJ group. By the specification "g left wheel" names two groups, and by
// most exporters one, so it answers to both.
func (t *Tree) AddGroup(name string, parent int) int {
	node := t.Add(name, parent)
	if node != parent {
		t.groups = append(t.groups, node)
	}
	return node
}

// Count adds triangles of a node's own.
func (t *Tree) Count(node, triangles int) {
	if node == Root {
		t.unnamed += triangles
	} else {
		t.Nodes[node].Triangles += triangles
	}
}

// Keeps reports whether a node's own triangles are in the model.
func (t *Tree) Keeps(node int) bool {
	if node == Root {
		return len(t.Only) == 0
	}
	return t.kept[node]
}

// Choose looks the names up, once all nodes are counted.
func (t *Tree) Choose(log *report.Log) error {
	switch {
	case t.full && t.Chooses():
		return fmt.Errorf("%w of %d named nodes to choose from; join some in an editor", limit.ErrExceeded, limit.Nodes)
	case len(t.Nodes) == 0 && t.Chooses():
		return ErrNone
	}
	log.IgnoreIf(t.full, "the names of nodes past the millionth")
	own := make([]int, len(t.Nodes))
	for k, n := range t.Nodes {
		own[k] = n.Triangles
	}
	t.addToParents(func(n *Node) *int { return &n.Triangles })

	names := index{tree: t}
	taken, err := names.subtrees(t.Only, log)
	if err != nil {
		return err
	}
	dropped, err := names.subtrees(t.Without, log)
	if err != nil {
		return err
	}
	t.kept = make([]bool, len(t.Nodes))
	left := t.Keeps(Root) && t.unnamed > 0
	for k := range t.Nodes {
		if t.kept[k] = (taken[k] || len(t.Only) == 0) && !dropped[k]; t.kept[k] {
			t.Nodes[k].Kept, left = own[k], left || own[k] > 0
		}
	}
	t.addToParents(func(n *Node) *int { return &n.Kept })
	if !left {
		return t.nothingLeft()
	}
	return nil
}

func (t *Tree) addToParents(count func(*Node) *int) {
	for k, n := range slices.Backward(t.Nodes) {
		if n.Parent != Root {
			*count(&t.Nodes[n.Parent]) += *count(&t.Nodes[k])
		}
	}
}

func (t *Tree) nothingLeft() error {
	switch {
	case len(t.Without) == 0:
		return fmt.Errorf("no triangles are left: there are none in %s; take a node that has a mesh", quote(t.Only))
	case len(t.Only) == 0:
		return fmt.Errorf("no triangles are left without %s; leave out less", quote(t.Without))
	}
	return fmt.Errorf("no triangles are left of %s without %s; take more, or leave out less", quote(t.Only), quote(t.Without))
}
