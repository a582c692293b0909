package vec

// Quat is a rotation, as a unit quaternion.
type Quat struct{ X, Y, Z, W float32 }

// Turn returns the rotation about v by the angle |v|. It is exact to a part in 1,000 up to 1.5 rad.
func Turn(v V) Quat {
	a2 := v.Len2()
	v = v.Scale(0.5 + a2*(1.0/24+a2*(1.0/240+a2*17/40320))) // tan(a/2) / a
	return Quat{v.X, v.Y, v.Z, 1}.Unit()
}

// Turn2D turns a point of the plane anticlockwise. It keeps its length, and the angle to 1% up to 1 rad.
func Turn2D(x, y, angle float32) (_, _ float32) {
	t := angle * (0.5 + angle*angle*(1.0/24)) // tan(angle/2)
	k := 2 * t / (1 + t*t)
	return x - k*(y+t*x), y + k*(x-t*y)
}

// FromAxes returns the rotation that takes the x and y axes to two orthogonal unit vectors.
func FromAxes(x, y V) Quat {
	z := x.Cross(y)
	// Each row is the quaternion times one of its components. The longest is the most precise.
	rows := [4]Quat{
		{1 + x.X - y.Y - z.Z, x.Y + y.X, x.Z + z.X, y.Z - z.Y},
		{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z},
		{x.Z + z.X, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X},
		{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z},
	}
	best := rows[0]
	for _, row := range rows {
		if row.Len2() > best.Len2() {
			best = row
		}
	}
	return best.Unit()
}

// Len2 returns the squared length.
func (q Quat) Len2() float32 { return q.X*q.X + q.Y*q.Y + q.Z*q.Z + q.W*q.W }

// Sub returns the difference of the components. For close rotations its length is half their angle.
func (q Quat) Sub(r Quat) Quat { return Quat{q.X - r.X, q.Y - r.Y, q.Z - r.Z, q.W - r.W} }

// Unit returns q with length 1.
func (q Quat) Unit() Quat {
	s := 1 / Sqrt(q.Len2())
	return Quat{q.X * s, q.Y * s, q.Z * s, q.W * s}
}

// Inverse returns the opposite rotation.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		q.W*r.X + q.X*r.W + q.Y*r.Z - q.Z*r.Y,
		q.W*r.Y + q.Y*r.W + q.Z*r.X - q.X*r.Z,
		q.W*r.Z + q.Z*r.W + q.X*r.Y - q.Y*r.X,
		q.W*r.W - q.X*r.X - q.Y*r.Y - q.Z*r.Z,
	}
}

// Rotate returns v rotated by q.
func (q Quat) Rotate(v V) V {
	axis := V{q.X, q.Y, q.Z}
	t := axis.Cross(v).Scale(2)
	return v.AddScaled(t, q.W).Add(axis.Cross(t))
}

// Mat is a matrix of three columns. Those of a rotation are the rotated axes.
type Mat [3]V

// SetRotation makes m the matrix of q.
func (m *Mat) SetRotation(q Quat) {
	x, y, z := 2*q.X, 2*q.Y, 2*q.Z
	m[0] = V{1 - q.Y*y - q.Z*z, q.X*y + q.W*z, q.X*z - q.W*y}
	m[1] = V{q.X*y - q.W*z, 1 - q.X*x - q.Z*z, q.Y*z + q.W*x}
	m[2] = V{q.X*z + q.W*y, q.Y*z - q.W*x, 1 - q.X*x - q.Y*y}
}

// Mul returns m·v.
func (m *Mat) Mul(v V) V {
	x, y, z := m[0], m[1], m[2]
	return V{x.X*v.X + y.X*v.Y + z.X*v.Z, x.Y*v.X + y.Y*v.Y + z.Y*v.Z, x.Z*v.X + y.Z*v.Y + z.Z*v.Z}
}

// Dots returns the scalar products of the columns with v. For a rotation, that undoes Mul.
func (m *Mat) Dots(v V) V { return V{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }

// AddOuter adds weight·v·vᵀ to m.
func (m *Mat) AddOuter(v V, weight float32) {
	w := v.Scale(weight)
	m[0], m[1], m[2] = m[0].AddScaled(v, w.X), m[1].AddScaled(v, w.Y), m[2].AddScaled(v, w.Z)
}
