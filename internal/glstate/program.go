// Package glstate lets code draw with programs of its own between the frames of a g3n renderer.
package glstate

import "github.com/go-gl/gl/v3.3-core/gl"

// Program remembers which program is bound. A g3n renderer binds one only when it differs from the
// one that it bound last, so whoever binds another has to put that one back.
//
// Keep it in a struct on the heap: a local one would escape, as its address goes to GL.
type Program struct{ name int32 }

// Save notes the bound program.
func (p *Program) Save() { gl.GetIntegerv(gl.CURRENT_PROGRAM, &p.name) }

// Restore binds it again.
func (p *Program) Restore() { gl.UseProgram(uint32(p.name)) }
