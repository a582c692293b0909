package main

import "github.com/g3n/engine/math32"

type clip struct {
	name    string
	seconds float32
	pose    func(t float32) pose // t runs from 0 to 1
}

// A pose moves the hips from their rest, and turns each joint by Euler angles. A positive x dips the nose.
type pose struct {
	shift  vec
	angles [jointCount]vec
}

const walkSeconds, walkSpeed, runSeconds, runSpeed = 0.5, 0.5, 0.36, 1.4

func clips() []clip {
	return []clip{{"Walk", walkSeconds, walk}, {"Run", runSeconds, run}, {"Idle", 3, idle}, {"Attack", 0.9, attack}, {"Die", 1.2, die}}
}

func wave(turns float32) float32 { return math32.Sin(2 * math32.Pi * turns) }

// ease rises smoothly from 0 to 1 as t goes from one time to another.
func ease(t, from, to float32) float32 {
	t = min(max((t-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// plant bends a leg so that its foot is level, and so far ahead of and above its rest. Only the hips' pitch is allowed for.
func (p *pose) plant(i int, ahead, above float32) {
	l, root, pitch := legs()[i], skeleton()[hips].at, p.angles[hips].X
	to := v(0, ankleHeight+above, l.z+ahead)
	to.Sub(&root).Sub(&p.shift).ApplyAxisAngle(&vec{X: 1}, -pitch).Add(&root).Sub(&vec{Y: hipHeight, Z: l.z})

	// Thigh and shin are equally long, so they stand at equal angles to the line from hip to ankle.
	const drop = hipHeight - kneeHeight
	bone := math32.Sqrt(drop*drop + kneeBend*kneeBend)
	fold := l.bend * (math32.Acos(min(1, to.Length()/(2*bone))) - math32.Atan2(kneeBend, drop))
	swing := math32.Atan2(-to.Z, -to.Y)
	thigh := firstLeg + 3*i
	p.angles[thigh].X, p.angles[thigh+1].X, p.angles[thigh+2].X = swing-fold, 2*fold, -swing-fold-pitch
}

// stride has each foot on the ground for a share of the cycle, in which it slides back as fast as the creature goes on.
func (p *pose) stride(t float32, phases [legCount]float32, share, distance, lift float32) {
	reach := distance * share
	for i, phase := range phases {
		if at := math32.Mod(t+phase, 1); at < share {
			p.plant(i, reach*(0.5-at/share), 0)
		} else {
			p.plant(i, reach*(ease(at, share, 1)-0.5), lift*wave((at-share)/(1-share)/2))
		}
	}
}

func (p *pose) wag(t, angle float32) {
	p.angles[tail].Y, p.angles[tailTip].Y = angle*wave(t), 1.3*angle*wave(t-0.15)
}

func walk(t float32) (p pose) {
	p.shift.Y = -0.008 - 0.006*wave(2*t+0.2)
	p.angles[chest].Z = 0.04 * wave(t)
	p.angles[head] = v(0.05*wave(2*t), 0.07*wave(t+0.2), 0.03*wave(t))
	p.wag(t, 0.25)
	p.stride(t, [...]float32{0, 0.5, 0.5, 0}, 14.0/24, walkSpeed*walkSeconds, 0.045)
	return p
}

func run(t float32) (p pose) {
	p.shift.Y = -0.012 - 0.018*wave(2*t-0.08)
	p.angles[hips].X = 0.1 * wave(t)
	p.angles[head].X = 0.12 - 0.12*wave(t-0.05)
	p.angles[tail].X, p.angles[tailTip].X = 0.25+0.2*wave(t-0.3), 0.3*wave(t-0.45)
	p.stride(t, [...]float32{0, 1.0 / 12, 0.5, 7.0 / 12}, 1.0/3, runSpeed*runSeconds, 0.07)
	return p
}

func idle(t float32) (p pose) {
	p.shift.Y = 0.005 * (wave(2*t+0.25) - 1)
	p.angles[head] = v(0.05*wave(2*t), 0.35*wave(t), -0.12*wave(t))
	p.wag(2*t, 0.2)
	for i := range legCount {
		p.plant(i, 0, 0)
	}
	return p
}

// attack draws back with the horns lowered, lunges, and tosses the head.
func attack(t float32) (p pose) {
	back, lunge, toss := ease(t, 0, 0.3)-ease(t, 0.35, 0.5), ease(t, 0.35, 0.5)-ease(t, 0.6, 1), ease(t, 0.45, 0.6)-ease(t, 0.65, 1)
	p.shift = v(0, -0.03*back-0.015*lunge, 0.08*lunge-0.06*back)
	p.angles[hips].X = 0.12*back - 0.2*toss
	p.angles[head].X = 0.5*back + 0.4*lunge - 0.85*toss
	p.angles[tail].X = 0.5*back + 0.3*toss
	for i, l := range legs() {
		if l.bend < 0 {
			p.plant(i, 0.1*lunge, 0.06*toss)
		} else {
			p.plant(i, 0, 0)
		}
	}
	return p
}

// die starts, topples onto the right side, and goes limp.
func die(t float32) (p pose) {
	start, fall, limp := ease(t, 0, 0.15)-ease(t, 0.2, 0.55), ease(t, 0.15, 0.6), ease(t, 0.5, 0.95)
	bounce := ease(t, 0.6, 0.7) - ease(t, 0.7, 0.85)
	p.shift = v(-0.12*fall, 0.03*start+0.065*wave(fall/2)-0.1*fall+0.015*bounce, 0)
	p.angles[hips].Z = 1.55*fall + 0.15*bounce
	p.angles[head] = v(0.25*limp-0.5*start, 0.05*limp, -0.3*fall-0.15*bounce)
	p.angles[tail] = v(0.5*start-0.3*limp, 0.35*limp, 0)
	p.angles[tailTip] = v(-0.4*limp, 0.15*limp, 0)
	for i, l := range legs() {
		thigh := firstLeg + 3*i
		p.angles[thigh] = v(0.4*l.bend*fall+0.4*bounce, 0, -2.5*max(l.x, 0)*limp)
		p.angles[thigh+2].X = 0.4 * limp
	}
	return p
}
