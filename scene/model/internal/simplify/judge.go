package simplify

import (
	"context"
	"sync"

	"github.com/respawn/respawn/scene/model/internal/simplify/trimesh"
)

// A judge turns drafts into candidates, and chooses among them.
type judge struct {
	references
	effort
	few   *reference // some of the large pictures
	looks *looks

	mu         sync.Mutex
	candidates []*candidate
	spare      []*workspace // a sync.Pool would keep the judge, and its pictures, past the next collection
}

func newJudge(ctx context.Context, m *trimesh.Mesh) *judge {
	const fewPixels = 5000
	j := &judge{effort: effortFor(ctx, m)}
	j.references = newReferences(ctx, m, j.effort)
	j.few, j.looks = j.large.thinned(fewPixels), j.small.looks()
	return j
}

func (j *judge) takeWorkspace() (w *workspace) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.spare) == 0 {
		return new(workspace)
	}
	w, j.spare = j.spare[0], j.spare[1:]
	return w
}

func (j *judge) returnWorkspace(w *workspace) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.spare = append(j.spare, w)
}

// A candidate is like the full mesh at the sizes from least to Size.
type candidate struct {
	Level
	least     float32
	confirmed bool    // least comes from the small reference
	excess    float32 // of the first reading
	bytes     int
}

// follows reports whether the candidate can take over from a level that reaches a size.
// A narrow gap is less than the doubt in either figure.
func (c *candidate) follows(size float32) bool { return c.least <= 1.2*max(size, leastSize) }

func (j *judge) add(ctx context.Context, c *candidate) {
	c.Mesh = c.WithNormals(ctx)
	c.bytes = bytesOf(c.Mesh)
	j.mu.Lock()
	defer j.mu.Unlock()
	if c.Size > 0 && len(c.Triangles) > 0 {
		j.candidates = append(j.candidates, c)
	}
}
