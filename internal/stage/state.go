package stage

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"
	"iter"
	"math"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func numbers(p scene.Pose) [7]float32 {
	return [...]float32{p.Position.X, p.Position.Y, p.Position.Z, p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W}
}

// An object is a live one, with a pose.
type object struct {
	pool   string
	handle pool.Handle
	pose   scene.Pose
}

// objects goes pool by pool: through nodes and entities in the order of their spawning, and others in that of their slots.
func (st *Stage) objects(yield func(object) bool) {
	for name, p := range st.Pools.All() {
		placed, is := p.(scene.Transformer)
		if !is {
			continue
		}
		for h := range handles(p) {
			if t, live := placed.Transform(h); live && !yield(object{name, h, t.Pose}) {
				return
			}
		}
	}
}

func handles(p pool.Managed) iter.Seq[pool.Handle] {
	return func(yield func(pool.Handle) bool) {
		switch p := p.(type) {
		case *scene.NodePool:
			p.All()(func(h pool.Handle, _ *scene.Node) bool { return yield(h) })
		case *scene.EntityPool:
			p.All()(func(h pool.Handle, _ *scene.Entity) bool { return yield(h) })
		case interface {
			Slots() int
			HandleAt(slot int) pool.Handle
		}:
			for slot := 0; slot < p.Slots() && yield(p.HandleAt(slot)); {
				slot++
			}
		}
	}
}

// Hash returns a digest of the live objects' poses.
func (st *Stage) Hash() string {
	digest := fnv.New64a()
	var bytes []byte
	for o := range st.objects {
		bytes = bytes[:0]
		for _, v := range numbers(o.pose) {
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(v))
		}
		digest.Write(bytes)
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

// Dump writes a line for each live object, in the order of Hash: x y z qx qy qz qw speed.
func (st *Stage) Dump(w io.Writer) error {
	out := bufio.NewWriter(w)
	for o := range st.objects {
		for _, v := range numbers(o.pose) {
			fmt.Fprintf(out, "%.6f ", v)
		}
		fmt.Fprintf(out, "%.4f\n", st.Speed(o.pool, o.handle))
	}
	return out.Flush()
}
