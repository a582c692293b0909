package model

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/g3n/engine/math32"
)

const (
	stlHeaderSize = 84 // free text, then the count of triangles
	stlRecordSize = 50 // a normal, three positions and two spare bytes
)

// stlReader welds the corners of an STL file as they come, each of which repeats its position.
// The normals in the file are not read: they are flat, and often zero or wrong.
type stlReader struct {
	faces
	welder *welder
}

func newSTLReader(expectedTriangles int) *stlReader {
	r := &stlReader{}
	r.welder = newWelder(expectedTriangles/2, func(i uint32) math32.Vector3 { return *r.positions.at(int(i)) })
	return r
}

func (r *stlReader) addCorner(p vec) error {
	if !p.usable() {
		return p.unusable()
	}
	fresh := uint32(r.positions.len())
	if fresh == 0 {
		r.origin = originNear(p) // now, or welding would join what rounding has moved together
	}
	local := p.sub(r.origin).narrow()
	index := r.welder.first(local, fresh)
	if index == fresh {
		r.positions.push(local)
	}
	r.corners.push(index)
	return nil
}

func stlCount(header []byte) int64 {
	return int64(binary.LittleEndian.Uint32(header[stlHeaderSize-4:]))
}

// fitsBinarySTL reports whether a file is exactly as long as a binary STL header says.
func fitsBinarySTL(head []byte, size int64) bool {
	return len(head) >= stlHeaderSize && size == stlHeaderSize+stlRecordSize*stlCount(head)
}

func readBinarySTL(l *loader, f *file) error {
	s := newScanner(f)
	header := s.take(stlHeaderSize)
	if header == nil {
		return fmt.Errorf("header: %w", s.cutShort())
	}
	magics := bytes.Contains(header, []byte("COLOR="))
	count, room := stlCount(header), (f.size-stlHeaderSize)/stlRecordSize
	whole := (f.size-stlHeaderSize)%stlRecordSize == 0
	switch {
	case count == 0 && whole: // a writer that could not go back to fill it in
		count = room
	case count > room, count < room && whole:
		return damaged("header: it counts %d triangles, but the file holds %d", count, room)
	case count < room:
		l.warn("the file goes on after the %d triangles that its header counts", count)
	}
	if count == 0 {
		return noTriangles("an empty solid")
	} else if count > maxTriangles {
		return tooMany("triangles", maxTriangles)
	}
	r := newSTLReader(int(count))
	var spares pile[uint16]
	varied := false
	for i := range count {
		record := s.take(stlRecordSize)
		if record == nil {
			return fmt.Errorf("triangle %d: %w", i+1, s.cutShort())
		}
		if err := r.addRecord(record); err != nil {
			return fmt.Errorf("triangle %d: %w", i+1, err)
		}
		spares.push(binary.LittleEndian.Uint16(record[stlRecordSize-2:]))
		varied = varied || stlColor(*spares.at(int(i)), magics) != stlColor(*spares.at(0), magics)
	}
	p := r.polygons()
	if varied { // one value throughout is padding or an exporter's default grey
		p.Colors = spread(p, func(corner int) [4]uint8 { return stlColor(*spares.at(corner / 3), magics) })
	}
	return l.addFaces(&r.faces, p, []surface{plainSurface()})
}

func (r *stlReader) addRecord(record []byte) error {
	float := func(at int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(record[at:]))) }
	for at := 12; at < 48; at += 12 {
		if err := r.addCorner(vec{float(at), float(at + 4), float(at + 8)}); err != nil {
			return err
		}
	}
	return r.endFace(3, style{})
}

// stlColor decodes a triangle's spare bytes. VisCAM sets the top bit for a colour and puts blue
// lowest. Magics, known by COLOR= in the header, clears it and puts red lowest.
func stlColor(spare uint16, magics bool) [4]uint8 {
	if (spare>>15 == 1) == magics {
		return white()
	}
	c := fromRGB555(spare)
	if magics {
		c[0], c[2] = c[2], c[0]
	}
	return c
}

func readTextSTL(l *loader, f *file) error {
	s, r := newScanner(decodeText(f)), newSTLReader(0)
	sides, inFacet, ended := 0, false, false
	for s.moreInFile() {
		var err error
		switch keyword := s.keyword(); string(keyword) {
		case "vertex":
			sides++
			err = r.readVertex(s, sides)
		case "endloop", "endfacet":
			if sides >= 3 {
				err = r.endFace(sides, style{})
			} else if sides > 0 {
				err = damaged("a facet has %d vertices, not 3", sides)
			}
			sides, inFacet = 0, false
		case "facet":
			if sides > 0 {
				err = damaged("the facet before this one does not end")
			}
			inFacet, ended = true, false
		case "endsolid":
			ended = true
			fallthrough
		case "solid":
			// Skip the name, in which any word may occur, but not the facets of a file that is one line.
			if next := bytes.Index(s.line, []byte("facet normal")); next >= 0 {
				s.line = s.line[next:]
			} else {
				s.line = nil
			}
		}
		if err != nil {
			return s.at(err)
		}
	}
	if err := s.finish(l); err != nil {
		return err
	}
	switch {
	case sides > 0, inFacet:
		return s.at(s.cutShort())
	case r.triangles == 0:
		return noTriangles("no facets")
	case !ended:
		l.warn("the file ends without endsolid, so it may have been cut short")
	}
	return l.addFaces(&r.faces, r.polygons(), []surface{plainSurface()})
}

func (r *stlReader) readVertex(s *scanner, sides int) error {
	if err := checkSides(sides); err != nil {
		return err
	}
	var p [3]float64
	if _, err := s.floats(p[:], 3); err != nil {
		return err
	}
	return r.addCorner(vec{p[0], p[1], p[2]})
}
