package app

import (
	"encoding/json"
	"fmt"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/scene/model"
)

type inspection struct {
	Triangles int        `json:"triangles"`
	Area      float64    `json:"area"`
	Min       [3]float32 `json:"min"`
	Max       [3]float32 `json:"max"`
	Materials int        `json:"materials"`
	Textures  int        `json:"textures"`
	Bytes     int        `json:"bytes"`
	LoadMs    float64    `json:"load_ms"`
}

func (p *program) inspectModel() (err error) {
	start := clock.Now()
	m, builtin := model.Shape(p.inspect)
	if !builtin {
		if m, err = model.ReadFile(p.inspect); err != nil {
			return err
		}
	}
	took := clock.Now() - start
	p.warn(m.Warnings)
	b := m.Bounds()
	found := inspection{
		m.Triangles(), m.Area(), [3]float32{b.Min.X, b.Min.Y, b.Min.Z}, [3]float32{b.Max.X, b.Max.Y, b.Max.Z},
		len(m.Parts), len(m.Images()), m.Bytes(), measure.Ms(took),
	}
	if p.json {
		return json.NewEncoder(p.stdout).Encode(found)
	}
	_, err = fmt.Fprintf(p.stdout, `%s
  triangles  %d
  materials  %d, a draw call each
  textures   %d
  bounds     %g to %g
  area       %.6g
  mesh data  %.1f KB, read in %.1f ms
`, p.inspect, found.Triangles, found.Materials, found.Textures, found.Min, found.Max, found.Area, float64(found.Bytes)/1e3, found.LoadMs)
	return err
}

func (p *program) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(p.stderr, "respawn: warning:", warning)
	}
}
