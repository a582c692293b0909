package ply

import (
	"encoding/binary"
	"math"

	"github.com/respawn/respawn/scene/model/internal/limit"
	"github.com/respawn/respawn/scene/model/internal/report"
	"github.com/respawn/respawn/scene/model/internal/text"
)

// header is what a PLY file says it holds.
type header struct {
	encoding     encoding
	elements     []element
	textureFiles []string // MeshLab's "comment TextureFile"
}

type encoding uint8

const (
	ascii encoding = iota + 1
	littleEndian
	bigEndian
)

type element struct {
	name       string
	count      int64
	properties []property
	has        [roles]bool
}

type property struct {
	name         string
	role         role
	value, count numberType // count is the zero type unless the property is a list
}

// numberType is the type of a number.
type numberType struct {
	size          uint8
	signed, float bool
}

// role is what a property means.
type role uint8

const (
	roleUnused role = iota
	roleX
	roleY
	roleZ
	roleNormalX
	roleNormalY
	roleNormalZ
	roleRed
	roleGreen
	roleBlue
	roleAlpha
	roleU
	roleV
	roleTexture
	roleSplat
	roleCorners   // a list
	roleCornerUVs // a list
	roles
)

func roleOf(name string, list bool) role {
	if list {
		return map[string]role{"vertex_indices": roleCorners, "vertex_index": roleCorners, "texcoord": roleCornerUVs}[name]
	}
	return map[string]role{
		"x": roleX, "y": roleY, "z": roleZ, "nx": roleNormalX, "ny": roleNormalY, "nz": roleNormalZ,
		"normal_x": roleNormalX, "normal_y": roleNormalY, "normal_z": roleNormalZ,
		"red": roleRed, "green": roleGreen, "blue": roleBlue, "r": roleRed, "g": roleGreen, "b": roleBlue,
		"diffuse_red": roleRed, "diffuse_green": roleGreen, "diffuse_blue": roleBlue, "alpha": roleAlpha, "a": roleAlpha,
		"s": roleU, "t": roleV, "u": roleU, "v": roleV, "texture_u": roleU, "texture_v": roleV,
		"texture_s": roleU, "texture_t": roleV, "texnumber": roleTexture, "f_dc_0": roleSplat,
	}[name]
}

func typeOf(name []byte) (numberType, error) {
	switch string(name) {
	case "char", "int8":
		return numberType{size: 1, signed: true}, nil
	case "uchar", "uint8":
		return numberType{size: 1}, nil
	case "short", "int16":
		return numberType{size: 2, signed: true}, nil
	case "ushort", "uint16":
		return numberType{size: 2}, nil
	case "int", "int32":
		return numberType{size: 4, signed: true}, nil
	case "uint", "uint32":
		return numberType{size: 4}, nil
	case "int64":
		return numberType{size: 8, signed: true}, nil
	case "uint64":
		return numberType{size: 8}, nil
	case "float", "float32":
		return numberType{size: 4, float: true}, nil
	case "double", "float64":
		return numberType{size: 8, float: true}, nil
	}
	return numberType{}, report.Damaged("%.40q is not a PLY type", name)
}

// decode converts the bytes of one number.
func (t numberType) decode(b []byte, encoding encoding) float64 {
	var bits uint64
	switch {
	case t.size == 4 && encoding == littleEndian:
		bits = uint64(binary.LittleEndian.Uint32(b))
	case encoding == littleEndian:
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

func readHeader(s *text.Scanner) (*header, error) {
	const mostLines = 1 << 17
	h := &header{}
	for s.NextLine() {
		var err error
		switch string(s.Keyword()) {
		case "format":
			encodings := map[string]encoding{"ascii": ascii, "binary_little_endian": littleEndian, "binary_big_endian": bigEndian}
			h.encoding = encodings[string(s.Keyword())]
		case "comment":
			if string(s.Keyword()) == "texturefile" {
				h.textureFiles = append(h.textureFiles, s.Rest())
			}
		case "element":
			err = h.addElement(s)
		case "property":
			err = h.addProperty(s)
		case "end_header":
			if h.encoding == 0 {
				return nil, report.Damaged("the header names no known format")
			}
			s.Line = nil
			return h, nil
		}
		if err == nil && s.Number > mostLines {
			err = report.Damaged("the header has no end_header")
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, report.Damaged("the header has no end_header")
}

func (h *header) addElement(s *text.Scanner) error {
	name, word := string(s.Keyword()), s.Word()
	count, length := text.Integer(word)
	switch {
	case length == 0 || length < len(word) || count < 0:
		return report.Damaged("%.40q is not a count", word)
	case name == "vertex" && count > limit.Vertices:
		return limit.Exceeded("vertices", limit.Vertices)
	case name == "face" && count > limit.Triangles:
		return limit.Exceeded("triangles", limit.Triangles)
	}
	h.elements = append(h.elements, element{name: name, count: count})
	return nil
}

func (h *header) addProperty(s *text.Scanner) (err error) {
	if len(h.elements) == 0 {
		return report.Damaged("a property comes before any element")
	}
	var p property
	word := s.Keyword()
	list := string(word) == "list"
	if list {
		if p.count, err = typeOf(s.Keyword()); err != nil {
			return err
		}
		word = s.Keyword()
	}
	if p.value, err = typeOf(word); err != nil {
		return err
	}
	p.name = string(s.Keyword())
	p.role = roleOf(p.name, list)
	e := &h.elements[len(h.elements)-1]
	e.properties, e.has[p.role] = append(e.properties, p), true
	return nil
}

// element returns the first element of a name, or an empty one.
func (h *header) element(name string) *element {
	for i := range h.elements {
		if h.elements[i].name == name {
			return &h.elements[i]
		}
	}
	return &element{}
}

func (e *element) colored() bool { return e.has[roleRed] && e.has[roleGreen] && e.has[roleBlue] }
