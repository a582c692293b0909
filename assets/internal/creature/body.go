package main

import "github.com/g3n/engine/math32"

// The creature is 1 long, faces +z and stands on y = 0.

const (
	hips = iota
	chest
	head
	tail
	tailTip
	firstLeg   // each leg has a thigh, a shin and a foot
	legCount   = 4
	jointCount = firstLeg + 3*legCount
)

// The heights of a leg's joints, and how far the knee stands out.
const hipHeight, kneeHeight, ankleHeight, kneeBend = 0.22, 0.13, 0.04, 0.04

type joint struct {
	name   string
	parent int
	at     vec // at rest
}

type leg struct {
	name string
	x, z float32
	bend float32 // 1 if the knee points forwards, else -1
}

func legs() [legCount]leg {
	return [...]leg{{"FrontLeft", 0.105, 0.08, -1}, {"FrontRight", -0.105, 0.08, -1}, {"BackLeft", 0.115, -0.15, 1}, {"BackRight", -0.115, -0.15, 1}}
}

func skeleton() []joint {
	joints := []joint{
		{"Hips", hips, v(0, 0.27, -0.05)},
		{"Chest", hips, v(0, 0.28, 0.05)},
		{"Head", chest, v(0, 0.33, 0.17)},
		{"Tail", hips, v(0, 0.26, -0.23)},
		{"TailTip", tail, v(0, 0.23, -0.36)},
	}
	for _, l := range legs() {
		thigh := len(joints)
		joints = append(joints,
			joint{l.name + "Thigh", hips, v(l.x, hipHeight, l.z)},
			joint{l.name + "Shin", thigh, v(l.x, kneeHeight, l.z+l.bend*kneeBend)},
			joint{l.name + "Foot", thigh + 1, v(l.x, ankleHeight, l.z)})
	}
	return joints
}

func cream() vec { return v(1, 0.93, 0.74) }

func body() *mesh {
	// The colours are light, so that an object's own shows.
	hide, coral, white, black := v(0.33, 0.72, 0.5), v(1, 0.34, 0.2), v(1, 1, 1), v(0.01, 0.01, 0.02)
	forwards, face := v(0, 0, 1), on(head)
	m := new(mesh)
	m.addTube(forwards, 8, 1,
		ring{v(0, 0.27, -0.5), 0, 0, hide, on(tailTip)},
		ring{v(0, 0.235, -0.41), 0.035, 0.035, hide, binding{tail, tailTip, 0.8}},
		ring{v(0, 0.235, -0.32), 0.065, 0.065, hide, binding{tail, tailTip, 0.2}},
		ring{v(0, 0.26, -0.23), 0.125, 0.12, hide, binding{hips, tail, 0.4}},
		ring{v(0, 0.275, -0.12), 0.17, 0.16, hide, on(hips)},
		ring{v(0, 0.275, 0), 0.17, 0.16, hide, binding{hips, chest, 0.4}},
		ring{v(0, 0.285, 0.11), 0.135, 0.13, hide, on(chest)},
		ring{v(0, 0.33, 0.21), 0.085, 0.085, hide, binding{chest, head, 0.8}})
	m.addTube(forwards, 8, 1,
		ring{v(0, 0.37, 0.16), 0.08, 0.08, hide, face},
		ring{v(0, 0.375, 0.22), 0.135, 0.125, hide, face},
		ring{v(0, 0.37, 0.32), 0.135, 0.125, hide, face},
		ring{v(0, 0.33, 0.39), 0.105, 0.085, hide, face},
		ring{v(0, 0.315, 0.465), 0.085, 0.065, hide, face},
		ring{v(0, 0.305, 0.5), 0.045, 0.035, cream(), face})
	m.addTube(v(0, 0.4, 1), 10, 0, // the frill
		ring{v(0, 0.41, 0.14), 0, 0, hide, face},
		ring{v(0, 0.445, 0.165), 0.19, 0.165, coral, face},
		ring{v(0, 0.453, 0.185), 0.18, 0.155, coral, face},
		ring{v(0, 0.42, 0.225), 0.09, 0.08, v(1, 0.8, 0.35), face})
	m.addCone(v(0, 0.37, 0.435), v(0, 0.455, 0.47), 5, 0.03, 0.03, cream(), face)
	for _, side := range []float32{-1, 1} {
		m.addCone(v(side*0.06, 0.47, 0.29), v(side*0.085, 0.6, 0.38), 5, 0.032, 0.032, cream(), face)
		m.addDome(v(side*0.082, 0.405, 0.342), v(side*0.7, 0.25, 0.7), 0.05, 0.7, white, face)
		m.addDome(v(side*0.094, 0.411, 0.365), v(side*0.55, 0.2, 0.8), 0.029, 0.65, black, face)
		m.addCone(v(side*0.096, 0.424, 0.376), v(side*0.099, 0.426, 0.382), 4, 0.011, 0.011, white, face) // a glint
	}
	for i := range 5 { // studs round the frill
		angle := float32(i-2) * math32.Pi / 5
		at := func(reach float32) vec {
			up := 0.165 * reach * math32.Cos(angle)
			return v(0.19*reach*math32.Sin(angle), 0.449+0.93*up, 0.175-0.37*up)
		}
		m.addCone(at(0.9), at(1.2), 4, 0.022, 0.02, cream(), face)
	}
	for _, spike := range []struct {
		y, z, size float32
		binding
	}{{0.41, 0.02, 0.075, binding{hips, chest, 0.5}}, {0.415, -0.08, 0.09, on(hips)}, {0.38, -0.18, 0.08, binding{hips, tail, 0.2}},
		{0.315, -0.27, 0.07, binding{hips, tail, 0.7}}, {0.265, -0.36, 0.055, binding{tail, tailTip, 0.5}}} {
		m.addCone(v(0, spike.y, spike.z), v(0, spike.y+spike.size, spike.z-0.03), 4, 0.35*spike.size, 0.75*spike.size, coral, spike.binding)
	}
	for i, l := range legs() {
		thigh := firstLeg + 3*i
		m.addTube(v(0, 1, 0), 6, 0,
			ring{v(l.x, 0, l.z+0.012), 0.06, 0.066, cream(), on(thigh + 2)},
			ring{v(l.x, ankleHeight, l.z+0.004), 0.052, 0.054, hide, binding{thigh + 1, thigh + 2, 0.8}},
			ring{v(l.x, kneeHeight, l.z+l.bend*kneeBend/3), 0.055, 0.056, hide, binding{thigh, thigh + 1, 0.5}},
			ring{v(l.x, hipHeight, l.z), 0.068, 0.075, hide, binding{hips, thigh, 0.7}},
			ring{v(0.8*l.x, hipHeight+0.08, l.z), 0.04, 0.05, hide, on(hips)})
	}
	return m
}
