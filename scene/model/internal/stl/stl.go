// Package stl reads text and binary STL files.
package stl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model/internal/asset"
	"github.com/respawn/respawn/scene/model/internal/chunked"
	"github.com/respawn/respawn/scene/model/internal/files"
	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/mesh"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/rgb"
	"github.com/respawn/respawn/scene/model/internal/text"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

const (
	headerSize = 84 // free text, then the count of triangles
	recordSize = 50 // a normal, three positions and two spare bytes
)

const wholeColor = "the colour of a whole solid"

// reader welds the corners of an STL file as they come, each of which repeats its position.
// The normals in the file are not read: they are flat, and often zero or wrong.
type reader struct {
	mesh.Faces
	welder *mesh.Welder
}

func newReader(expectedTriangles int) *reader {
	r := &reader{}
	r.welder = mesh.NewWelder(expectedTriangles/2, func(i uint32) math32.Vector3 { return *r.Positions.At(int(i)) })
	return r
}

func (r *reader) addCorner(p vec.Vec) error {
	if !p.Usable() {
		return p.Unusable()
	}
	fresh := uint32(r.Positions.Len())
	if fresh == 0 {
		r.Origin = vec.OriginNear(p) // now, or welding would join what rounding has moved together
	}
	local := p.Sub(r.Origin).Narrow()
	index := r.welder.First(local, fresh)
	if index == fresh {
		r.Positions.Push(local)
	}
	r.Corners.Push(index)
	return nil
}

func triangleCount(header []byte) int64 {
	return int64(binary.LittleEndian.Uint32(header[headerSize-4:]))
}

// FitsBinary reports whether a file is exactly as long as a binary STL header says.
func FitsBinary(head []byte, size int64) bool {
	return len(head) >= headerSize && size == headerSize+recordSize*triangleCount(head)
}

// ReadBinary adds the triangles of a binary STL file to b.
func ReadBinary(b *asset.Builder, f *files.File) error {
	s := text.NewScanner(f)
	header := s.Take(headerSize)
	if header == nil {
		return fmt.Errorf("header: %w", s.CutShort())
	}
	magics := bytes.Contains(header, []byte("COLOR="))
	count, room := triangleCount(header), (f.Size-headerSize)/recordSize
	whole := (f.Size-headerSize)%recordSize == 0
	switch {
	case count == 0 && whole: // a writer that could not go back to fill it in
		count = room
	case count > room, count < room && whole:
		return report.Damaged("header: it counts %d triangles, but the file holds %d", count, room)
	case count < room:
		b.Warn("the file goes on after the %d triangles that its header counts", count)
	}
	if count == 0 {
		return report.NoTriangles("an empty solid")
	} else if count > limit.Triangles {
		return limit.Exceeded("triangles", limit.Triangles)
	}
	r := newReader(int(count))
	var spares chunked.List[uint16]
	varied := false
	for i := range count {
		record := s.Take(recordSize)
		if record == nil {
			return fmt.Errorf("triangle %d: %w", i+1, s.CutShort())
		}
		if err := r.addRecord(record); err != nil {
			return fmt.Errorf("triangle %d: %w", i+1, err)
		}
		spares.Push(binary.LittleEndian.Uint16(record[recordSize-2:]))
		varied = varied || faceColor(*spares.At(int(i)), magics) != faceColor(*spares.At(0), magics)
	}
	p := r.Polygons()
	if varied { // one value throughout is padding or an exporter's default grey
		p.Colors = mesh.PerVertex(p, func(corner int) [4]uint8 { return faceColor(*spares.At(corner / 3), magics) })
	} else {
		b.IgnoreIf(magics || faceColor(*spares.At(0), magics) != rgb.White(), wholeColor)
	}
	return b.AddFaces(&r.Faces, p, []asset.Surface{asset.PlainSurface()})
}

func (r *reader) addRecord(record []byte) error {
	float := func(at int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(record[at:]))) }
	for at := 12; at < 48; at += 12 {
		if err := r.addCorner(vec.Vec{X: float(at), Y: float(at + 4), Z: float(at + 8)}); err != nil {
			return err
		}
	}
	return r.EndFace(3, mesh.Style{})
}

// faceColor decodes a triangle's spare bytes. VisCAM sets the top bit for a colour and puts blue
// lowest. Magics, known by COLOR= in the header, clears it and puts red lowest.
func faceColor(spare uint16, magics bool) [4]uint8 {
	if (spare>>15 == 1) == magics {
		return rgb.White()
	}
	c := rgb.From555(spare)
	if magics {
		c[0], c[2] = c[2], c[0]
	}
	return c
}

// ReadText adds the facets of a text STL file to b.
func ReadText(b *asset.Builder, f *files.File) error {
	s, r := text.NewScanner(text.Decode(f)), newReader(0)
	sides, inFacet, ended := 0, false, false
	for s.MoreInFile() {
		var err error
		switch keyword := s.Keyword(); string(keyword) {
		case "vertex":
			sides++
			err = r.readVertex(s, sides)
		case "endloop", "endfacet":
			if sides >= 3 {
				err = r.EndFace(sides, mesh.Style{})
			} else if sides > 0 {
				err = report.Damaged("a facet has %d vertices, not 3", sides)
			}
			sides, inFacet = 0, false
		case "facet":
			if sides > 0 {
				err = report.Damaged("the facet before this one does not end")
			}
			inFacet, ended = true, false
		case "color":
			b.Ignore(wholeColor)
		case "endsolid":
			ended = true
			fallthrough
		case "solid":
			// Skip the name, in which any word may occur, but not the facets of a file that is one line.
			if next := bytes.Index(s.Line, []byte("facet normal")); next >= 0 {
				s.Line = s.Line[next:]
			} else {
				s.Line = nil
			}
		}
		if err != nil {
			return s.At(err)
		}
	}
	if err := s.Finish(&b.Log); err != nil {
		return err
	}
	switch {
	case sides > 0, inFacet:
		return s.At(s.CutShort())
	case r.Triangles == 0:
		return report.NoTriangles("no facets")
	case !ended:
		b.Warn("the file ends without endsolid, so it may have been cut short")
	}
	return b.AddFaces(&r.Faces, r.Polygons(), []asset.Surface{asset.PlainSurface()})
}

func (r *reader) readVertex(s *text.Scanner, sides int) error {
	if err := mesh.CheckSides(sides); err != nil {
		return err
	}
	var p [3]float64
	if _, err := s.Floats(p[:], 3); err != nil {
		return err
	}
	return r.addCorner(vec.Vec{X: p[0], Y: p[1], Z: p[2]})
}
