package radiance

import "github.com/g3n/engine/math32"

// A net is an octahedron unfolded into a square, with +y in the middle and -y at the corners.
// Its outer texels lie on the very edges, each of which meets itself mirrored.
type net struct {
	side   int
	texels []vector
}

func newNet(side int, light func(direction vector) vector) net {
	n := net{side, make([]vector, side*side)}
	for i := range n.texels {
		p := n.point(i%side, i/side)
		n.texels[i] = light(*p.Normalize())
	}
	return n
}

// point returns where a texel lies on the octahedron.
func (n net) point(column, row int) vector {
	x, z := 2*float32(column)/float32(n.side-1)-1, 2*float32(row)/float32(n.side-1)-1
	y := 1 - math32.Abs(x) - math32.Abs(z)
	fold := func(v float32) float32 {
		if v < 0 {
			return v - min(y, 0)
		}
		return v + min(y, 0)
	}
	return vector{X: fold(x), Y: y, Z: fold(z)}
}

// at returns a texel, which may be one past an edge.
func (n net) at(x, y int) vector {
	last := n.side - 1
	if x < 0 || x > last {
		x, y = min(max(x, -x), 2*last-x), last-y
	}
	if y < 0 || y > last {
		x, y = last-x, min(max(y, -y), 2*last-y)
	}
	return n.texels[y*n.side+x]
}

func (n net) between(x, y float32) vector {
	column, row := min(int(x), n.side-2), min(int(y), n.side-2)
	x, y = x-float32(column), y-float32(row)
	t := n.texels[row*n.side+column:]
	return plus(plus(plus(plus(vector{}, t[0], (1-x)*(1-y)), t[1], x*(1-y)), t[n.side], (1-x)*y), t[n.side+1], x*y)
}

func (n net) halved() net {
	side := n.side/2 + 1
	out, weights := net{side, make([]vector, side*side)}, [3]float32{0.25, 0.5, 0.25}
	for i := range out.texels {
		for k := range 9 {
			out.texels[i] = plus(out.texels[i], n.at(i%side*2+k%3-1, i/side*2+k/3-1), weights[k%3]*weights[k/3])
		}
	}
	return out
}

// A source is a texel as a light.
type source struct {
	direction, light vector
	angle            float32 // in proportion to its solid angle
}

func (n net) sources() []source {
	share := func(i int) float32 {
		if i == 0 || i == n.side-1 {
			return 0.5
		}
		return 1
	}
	all := make([]source, len(n.texels))
	for i := range all {
		p := n.point(i%n.side, i/n.side)
		length := p.Length()
		all[i] = source{*p.Normalize(), n.texels[i], share(i%n.side) * share(i/n.side) / (length * length * length)}
	}
	return all
}

// blurred returns the net as a GGX surface of a roughness mirrors it, seen face on.
func (n net) blurred(roughness float32) net {
	sources, a2 := n.sources(), roughness*roughness*roughness*roughness
	return newNet(n.side, func(normal vector) (sum vector) {
		var all float32
		for i := range sources {
			s := &sources[i]
			if cosine := normal.Dot(&s.direction); cosine > 0 {
				d := (1+cosine)/2*(a2-1) + 1
				weight := s.angle * cosine / (d * d)
				sum, all = plus(sum, s.light, weight), all+weight
			}
		}
		return *sum.DivideScalar(all)
	})
}
