package stage

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"
	"math"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/scene"
)

func numbers(p scene.Pose) [7]float32 {
	return [...]float32{p.Position.X, p.Position.Y, p.Position.Z, p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W}
}

// Hash returns a digest of the live objects' poses, pool by pool in the order of their spawning.
func (st *Stage) Hash() string {
	digest := fnv.New64a()
	var bytes []byte
	for _, p := range st.pools {
		p.each(func(h pool.Handle) {
			bytes = bytes[:0]
			for _, v := range numbers(p.transform(h).Pose) {
				bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(v))
			}
			digest.Write(bytes)
		})
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}

// Dump writes a line for each live object, in the order of Hash: x y z qx qy qz qw speed.
func (st *Stage) Dump(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, p := range st.pools {
		p.each(func(h pool.Handle) {
			for _, v := range numbers(p.transform(h).Pose) {
				fmt.Fprintf(out, "%.6f ", v)
			}
			velocity := p.motion(h).Velocity
			fmt.Fprintf(out, "%.4f\n", velocity.Length())
		})
	}
	return out.Flush()
}

// Totals returns the counts of all pools, summed.
func (st *Stage) Totals() (sum pool.Stats) {
	for _, p := range st.pools {
		s := p.Stats()
		sum.Active += s.Active
		sum.Tasks += s.Tasks
		sum.Spawned += s.Spawned
		sum.Recycled += s.Recycled
		sum.Refused += s.Refused
		sum.Created += s.Created
	}
	return sum
}
