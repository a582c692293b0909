package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/respawn/respawn/internal/clock"
	"github.com/respawn/respawn/internal/measure"
	"github.com/respawn/respawn/scene"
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
	Levels    []int      `json:"levels"` // the triangles of each, the full mesh first
	LevelsMs  float64    `json:"levels_ms"`
	Unread    []string   `json:"unread"` // empty, never null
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
		Triangles: m.Triangles(), Area: m.Area(), Min: [3]float32{b.Min.X, b.Min.Y, b.Min.Z}, Max: [3]float32{b.Max.X, b.Max.Y, b.Max.Z},
		Materials: len(m.Parts), Textures: len(m.Images()), Bytes: m.Bytes(), LoadMs: measure.Ms(took),
		Unread: append([]string{}, m.Unread...),
	}
	if detail := p.overrides.Detail; detail != nil && *detail == 0 {
		found.Levels = []int{found.Triangles}
	} else if found.Levels, found.LevelsMs, err = buildLevels(m); err != nil {
		return err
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
  levels     %s triangles, built in %.1f ms
  unread     %s
`, p.inspect, found.Triangles, found.Materials, found.Textures, found.Min, found.Max, found.Area, float64(found.Bytes)/1e3, found.LoadMs,
		strings.ReplaceAll(strings.Trim(fmt.Sprint(found.Levels), "[]"), " ", ", "), found.LevelsMs, cmp.Or(strings.Join(found.Unread, ", "), "nothing"))
	return err
}

// buildLevels goes through package scene, so as to list the levels that a run draws. It takes m over.
func buildLevels(m *model.Model) (triangles []int, ms float64, err error) {
	start := clock.Now()
	built, err := scene.NewModel(m)
	if err != nil {
		return nil, 0, err
	}
	return built.LevelTriangles(), measure.Ms(clock.Now() - start), nil
}

func (p *program) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(p.stderr, "respawn: warning:", warning)
	}
}
