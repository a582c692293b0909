package scene

import (
	"reflect"

	"github.com/g3n/engine/core"
)

// A shelf is the parent of a pool's nodes, live and hidden. g3n's walks see only the few that
// the pool picks each frame, so that the rest cost nothing.
type shelf struct {
	core.Node
	// members is core.Node's own list of children. g3n has no way to update a node's matrix without
	// visiting every child, nor to remove a child without shifting the rest, but to shorten it.
	members *[]core.INode
	count   int        // length of members as the shelf last left it
	gap     core.INode // stands in members where a node was, so that the others keep their places
	gaps    []int32

	pick    func() // calls show for the members that this frame needs
	shown   []core.INode
	editing bool // changes to the graph are the pool's own
	edited  bool // the user has added or removed a node here or below
	asked   bool // since the last frame, a member may have left without an event: see GetNode
}

func (s *shelf) init(container *core.Node, pick func()) {
	s.Init(s)
	s.members = (*[]core.INode)(reflect.ValueOf(&s.Node).Elem().FieldByName("children").Addr().UnsafePointer())
	s.gap, s.pick = core.NewNode(), pick
	container.Add(s)
	s.Subscribe(core.OnDescendant, func(string, any) {
		if s.editing {
			return
		}
		s.edited = true
		// What the user adds beside a member goes to the container, where g3n will find it.
		before := s.count
		if s.count = len(*s.members); s.count > before {
			container.Add((*s.members)[before])
		}
	})
}

// GetNode is the only sign that a member is being reparented as a bare *core.Node: g3n then fails
// to find it among the children, and sends no event.
func (s *shelf) GetNode() *core.Node {
	s.asked = s.asked || !s.editing
	return &s.Node
}

// putBack returns the place of a member, once it is on the shelf again if the user took it away.
func (s *shelf) putBack(n core.INode, place int32) int32 {
	if s.holds(n.GetNode()) {
		return place
	}
	leaveParent(n)
	s.detach(n, place)
	return s.attach(n)
}

// attach makes n a member and returns its place.
func (s *shelf) attach(n core.INode) int32 {
	leaveParent(n)
	all, place := *s.members, -1
	if last := len(s.gaps) - 1; last >= 0 {
		place, s.gaps = s.find(s.gap, s.gaps[last]), s.gaps[:last]
	}
	if place < 0 {
		place, all = len(all), append(all, nil)
	}
	s.edit(all, all[place:place], func() { s.Add(n) })
	return int32(place)
}

// detach takes a member off the shelf.
func (s *shelf) detach(n core.INode, place int32) {
	at := s.find(n, place)
	if at < 0 {
		return
	}
	all := *s.members
	s.edit(all, all[at:at+1], func() { s.Remove(n) })
	all[at], s.gaps = s.gap, append(s.gaps, int32(at))
	clear(s.shown) // which may hold it, and is picked anew before it is next drawn
	s.shown = s.shown[:0]
}

// edit lets g3n change a window of the list of members.
func (s *shelf) edit(all, window []core.INode, change func()) {
	*s.members, s.editing = window, true
	change()
	*s.members, s.editing, s.count = all, false, len(all)
}

// find looks backwards from a member's place, since each node that the user removed has shifted it.
func (s *shelf) find(n core.INode, place int32) int {
	at := min(int(place), len(*s.members)-1)
	for at >= 0 && (*s.members)[at] != n {
		at--
	}
	return at
}

func (s *shelf) holds(n *core.Node) bool { return n.Parent() == core.INode(s) }

// leaveParent removes n under whichever of its interfaces it was added: Remove compares those.
func leaveParent(n core.INode) {
	if n.Parent() == nil {
		return
	}
	parent := n.Parent().GetNode()
	for _, c := range parent.Children() {
		if c.GetNode() == n.GetNode() {
			parent.Remove(c)
			return
		}
	}
}

func (s *shelf) UpdateMatrixWorld() {
	all := *s.members
	*s.members = nil
	s.Node.UpdateMatrixWorld()
	*s.members = all

	clear(s.shown)
	s.shown = s.shown[:0]
	s.pick()
	s.asked = false
}

// show has g3n draw a member in this frame, between its earlier pose and its own if there is one.
func (s *shelf) show(member core.INode, earlier *Pose, blend float32) {
	s.shown = append(s.shown, member)
	n := member.GetNode()
	if earlier != nil {
		now := poseOf(n)
		defer setPose(n, now)
		var between Pose
		between.blend(earlier, &now, blend)
		setPose(n, between)
	}
	n.SetChanged(true) // g3n drops a new quaternion from the matrix if Rotation was read since
	member.UpdateMatrixWorld()
}

func (s *shelf) Children() []core.INode { return s.shown }

func poseOf(n *core.Node) Pose { return Pose{n.Position(), n.Quaternion()} }

func setPose(n *core.Node, p Pose) {
	n.SetPositionVec(&p.Position)
	n.SetQuaternionQuat(&p.Rotation)
}
