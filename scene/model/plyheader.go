package model

import (
	"encoding/binary"
	"math"
)

// plyHeader is what a PLY file says it holds.
type plyHeader struct {
	encoding     plyEncoding
	elements     []plyElement
	textureFiles []string // MeshLab's "comment TextureFile"
}

type plyEncoding uint8

const (
	plyText plyEncoding = iota + 1
	plyLittleEndian
	plyBigEndian
)

type plyElement struct {
	name       string
	count      int64
	properties []plyProperty
	has        [plyRoles]bool
}

type plyProperty struct {
	role         plyRole
	value, count plyType // count is the zero type unless the property is a list
}

// plyType is the type of a number.
type plyType struct {
	size          uint8
	signed, float bool
}

// plyRole is what a property means.
type plyRole uint8

const (
	plyUnused plyRole = iota
	plyX
	plyY
	plyZ
	plyNormalX
	plyNormalY
	plyNormalZ
	plyRed
	plyGreen
	plyBlue
	plyU
	plyV
	plyTexture
	plySplat
	plyCorners   // a list
	plyCornerUVs // a list
	plyRoles
)

func plyRoleOf(name string, list bool) plyRole {
	if list {
		return map[string]plyRole{"vertex_indices": plyCorners, "vertex_index": plyCorners, "texcoord": plyCornerUVs}[name]
	}
	return map[string]plyRole{
		"x": plyX, "y": plyY, "z": plyZ, "nx": plyNormalX, "ny": plyNormalY, "nz": plyNormalZ,
		"normal_x": plyNormalX, "normal_y": plyNormalY, "normal_z": plyNormalZ,
		"red": plyRed, "green": plyGreen, "blue": plyBlue, "r": plyRed, "g": plyGreen, "b": plyBlue,
		"diffuse_red": plyRed, "diffuse_green": plyGreen, "diffuse_blue": plyBlue,
		"s": plyU, "t": plyV, "u": plyU, "v": plyV, "texture_u": plyU, "texture_v": plyV,
		"texture_s": plyU, "texture_t": plyV, "texnumber": plyTexture, "f_dc_0": plySplat,
	}[name]
}

func plyTypeOf(name []byte) (plyType, error) {
	switch string(name) {
	case "char", "int8":
		return plyType{size: 1, signed: true}, nil
	case "uchar", "uint8":
		return plyType{size: 1}, nil
	case "short", "int16":
		return plyType{size: 2, signed: true}, nil
	case "ushort", "uint16":
		return plyType{size: 2}, nil
	case "int", "int32":
		return plyType{size: 4, signed: true}, nil
	case "uint", "uint32":
		return plyType{size: 4}, nil
	case "int64":
		return plyType{size: 8, signed: true}, nil
	case "uint64":
		return plyType{size: 8}, nil
	case "float", "float32":
		return plyType{size: 4, float: true}, nil
	case "double", "float64":
		return plyType{size: 8, float: true}, nil
	}
	return plyType{}, damaged("%.40q is not a PLY type", name)
}

// decode converts the bytes of one number.
func (t plyType) decode(b []byte, encoding plyEncoding) float64 {
	var bits uint64
	switch {
	case t.size == 4 && encoding == plyLittleEndian:
		bits = uint64(binary.LittleEndian.Uint32(b))
	case encoding == plyLittleEndian:
		for i, c := range b {
			bits |= uint64(c) << (8 * i)
		}
	default:
		for _, c := range b {
			bits = bits<<8 | uint64(c)
		}
	}
	switch spare := 64 - 8*t.size; {
	case t.float && t.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case t.float:
		return math.Float64frombits(bits)
	case t.signed:
		return float64(int64(bits<<spare) >> spare)
	}
	return float64(bits)
}

func readPLYHeader(s *scanner) (*plyHeader, error) {
	const mostLines = 1 << 17
	h := &plyHeader{}
	for s.nextLine() {
		var err error
		switch string(s.keyword()) {
		case "format":
			encodings := map[string]plyEncoding{"ascii": plyText, "binary_little_endian": plyLittleEndian, "binary_big_endian": plyBigEndian}
			h.encoding = encodings[string(s.keyword())]
		case "comment":
			if string(s.keyword()) == "texturefile" {
				h.textureFiles = append(h.textureFiles, s.rest())
			}
		case "element":
			err = h.addElement(s)
		case "property":
			err = h.addProperty(s)
		case "end_header":
			if h.encoding == 0 {
				return nil, damaged("the header names no known format")
			}
			s.line = nil
			return h, nil
		}
		if err == nil && s.number > mostLines {
			err = damaged("the header has no end_header")
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, damaged("the header has no end_header")
}

func (h *plyHeader) addElement(s *scanner) error {
	name, word := string(s.keyword()), s.word()
	count, length := integer(word)
	switch {
	case length == 0 || length < len(word) || count < 0:
		return damaged("%.40q is not a count", word)
	case name == "vertex" && count > maxVertices:
		return tooMany("vertices", maxVertices)
	case name == "face" && count > maxTriangles:
		return tooMany("triangles", maxTriangles)
	}
	h.elements = append(h.elements, plyElement{name: name, count: count})
	return nil
}

func (h *plyHeader) addProperty(s *scanner) (err error) {
	if len(h.elements) == 0 {
		return damaged("a property comes before any element")
	}
	var p plyProperty
	word := s.keyword()
	list := string(word) == "list"
	if list {
		if p.count, err = plyTypeOf(s.keyword()); err != nil {
			return err
		}
		word = s.keyword()
	}
	if p.value, err = plyTypeOf(word); err != nil {
		return err
	}
	p.role = plyRoleOf(string(s.keyword()), list)
	e := &h.elements[len(h.elements)-1]
	e.properties, e.has[p.role] = append(e.properties, p), true
	return nil
}

// element returns the first element of a name, or an empty one.
func (h *plyHeader) element(name string) *plyElement {
	for i := range h.elements {
		if h.elements[i].name == name {
			return &h.elements[i]
		}
	}
	return &plyElement{}
}

func (e *plyElement) colored() bool { return e.has[plyRed] && e.has[plyGreen] && e.has[plyBlue] }
