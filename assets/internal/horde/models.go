package main

import (
	"github.com/qmuntal/gltf"
)

// tank hovers over y = 0 and faces +z.
func tank() *gltf.Document {
	white, blue, dark, cyan := rgb(0xf4f4f8), rgb(0x2f7fe8), rgb(0x30344a), rgb(0x7ff4ff)
	m, glowing, up, ahead := new(mesh), &mesh{unlit: true}, v(0, 1, 0), v(0, 0, 1)
	m.addLathe(dark, vec{}, up, 8, section{0.3, 0}, section{0.3, 0.9}, section{0.55, 1.2})
	glowing.addLathe(cyan, vec{}, up, 8, section{0.55, 1.2}, section{0.68, 1.22})
	m.addLathe(white, vec{}, up, 8, section{0.68, 1.22}, section{1, 0.9}, section{1.05, 0})
	m.addLathe(blue, vec{}, up, 8, section{1, 0.7}, section{1.45, 0.62}, section{1.6, 0.35})
	glowing.addLathe(cyan, vec{}, up, 8, section{1.6, 0.35}, section{1.76, 0.22}, section{1.8, 0})
	m.addLathe(dark, v(0, 1.2, -0.55), v(0, 1, -0.25), 6, section{0, 0.24}, section{0.8, 0.24}, section{0.8, 0}) // the mortar
	for _, side := range []float32{-1, 1} {
		gun, pod := v(0.3*side, 1.25, 0), v(1.25*side, 0.7, 0)
		m.addLathe(white, gun, ahead, 6, section{0.3, 0.18}, section{1.1, 0.16}, section{1.1, 0.1}, section{1.7, 0.1})
		glowing.addLathe(cyan, gun, ahead, 6, section{1.7, 0.14}, section{1.9, 0.14}, section{1.9, 0})
		m.addLathe(blue, pod, ahead, 6, section{-1, 0.25}, section{-0.7, 0.38}, section{0.6, 0.38}, section{1.3, 0})
		glowing.addLathe(cyan, pod, ahead, 6, section{-1.5, 0}, section{-1, 0.25})
	}
	return document(m, glowing)
}

// bolt flies along +z.
func bolt() *gltf.Document {
	m := &mesh{unlit: true}
	m.addLathe(rgb(0xffffff), vec{}, v(0, 0, 1), 4, section{-1.6, 0}, section{0, 0.17}, section{0.35, 0})
	return document(m)
}

func rock() *gltf.Document {
	m := new(mesh)
	m.addLathe(rgb(0xc89c8c), vec{}, v(0, 1, 0), 4, section{-0.15, 0}, section{-0.15, 0.25}, section{0.15, 0.18}, section{0.15, 0})
	return document(m)
}

// ring lies flat, with a radius of 1.
func ring() *gltf.Document {
	m := &mesh{unlit: true}
	m.addLathe(rgb(0xffffff), vec{}, v(0, 1, 0), 32, section{0, 1}, section{0.03, 0.94})
	return document(m)
}
