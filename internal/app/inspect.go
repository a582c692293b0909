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
	Triangles int             `json:"triangles"`
	Area      float64         `json:"area"`
	Min       [3]float32      `json:"min"`
	Max       [3]float32      `json:"max"`
	Materials int             `json:"materials"`
	Textures  int             `json:"textures"`
	Bytes     int             `json:"bytes"`
	LoadMs    float64         `json:"load_ms"`
	Levels    []int           `json:"levels"` // the triangles of each, the full mesh first
	LevelsMs  float64         `json:"levels_ms"`
	Unread    []string        `json:"unread"` // empty, never null
	Nodes     []inspectedNode `json:"nodes"`  // likewise
	Clips     []inspectedClip `json:"clips"`  // likewise
}

type inspectedClip struct {
	Name    string  `json:"name"`
	Seconds float32 `json:"seconds"`
}

type inspectedNode struct {
	Name      string `json:"name"`
	Parent    int    `json:"parent"`
	Triangles int    `json:"triangles"`
	Kept      int    `json:"kept"`
}

func (p *program) inspectModel() (err error) {
	start := clock.Now()
	m, builtin := model.Shape(p.inspect)
	if choice := (model.ReadOptions{Only: p.overrides.Only.List(), Without: p.overrides.Without.List()}); !builtin {
		if m, err = model.ReadFileWith(p.inspect, choice); err != nil {
			return err
		}
	} else if len(choice.Only)+len(choice.Without) > 0 {
		return usagef("%s is a built-in shape, and has no named nodes to choose from", p.inspect)
	}
	took := clock.Now() - start
	p.warn(m.Warnings)
	posed, pose, err := p.chosenPose(m)
	if err != nil {
		return err
	}
	b := posed.Bounds()
	found := inspection{
		Triangles: m.Triangles(), Area: posed.Area(), Min: [3]float32{b.Min.X, b.Min.Y, b.Min.Z}, Max: [3]float32{b.Max.X, b.Max.Y, b.Max.Z},
		Materials: len(m.Parts), Textures: len(m.Images()), Bytes: m.Bytes(), LoadMs: measure.Ms(took),
		Unread: append([]string{}, m.Unread...), Nodes: make([]inspectedNode, len(m.Nodes)), Clips: []inspectedClip{},
	}
	if m.Rig != nil {
		for _, clip := range m.Rig.Clips {
			found.Clips = append(found.Clips, inspectedClip(clip))
		}
	}
	for k, node := range m.Nodes {
		found.Nodes[k] = inspectedNode(node)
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
%s%s`, p.inspect+pose, found.Triangles, found.Materials, found.Textures, found.Min, found.Max, found.Area, float64(found.Bytes)/1e3, found.LoadMs,
		strings.ReplaceAll(strings.Trim(fmt.Sprint(found.Levels), "[]"), " ", ", "), found.LevelsMs, cmp.Or(strings.Join(found.Unread, ", "), "nothing"),
		clipList(found.Clips), nodeTree(found.Nodes))
	return err
}

// chosenPose returns the pose that the flags ask for and words to name it, or else m.
func (p *program) chosenPose(m *model.Model) (posed *model.Model, name string, err error) {
	if p.overrides.Clip == "" {
		return m, "", nil
	}
	clip, err := m.Rig.FindClip(p.overrides.Clip)
	if err != nil {
		return nil, "", usagef("%s: %w", p.inspect, err)
	}
	if posed, err = m.Pose(clip, p.poseTime.Seconds()); err != nil {
		return nil, "", fmt.Errorf("%s: %w", p.inspect, err)
	}
	return posed, fmt.Sprintf(", at %v of clip %d", p.poseTime, clip), nil
}

func clipList(clips []inspectedClip) string {
	if len(clips) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "  clips      %d; choose one with -clip\n", len(clips))
	for k, clip := range clips {
		fmt.Fprintf(&text, "  %9d  %6.2f s  %s\n", k, clip.Seconds, cmp.Or(clip.Name, "(no name)"))
	}
	return text.String()
}

// nodeTree lists the nodes that have triangles, each under its parent.
func nodeTree(nodes []inspectedNode) string {
	const deepest = 24 // indentation
	if len(nodes) == 0 {
		return ""
	}
	children, empty := make([][]int, 1+len(nodes)), 0
	for k, n := range nodes {
		if n.Triangles == 0 {
			empty++
		} else {
			children[1+n.Parent] = append(children[1+n.Parent], k)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "  nodes      %d, with their triangles; choose among them with -only and -without\n", len(nodes)-empty)
	var list func(parent, depth int)
	list = func(parent, depth int) {
		for _, k := range children[1+parent] {
			n, note := nodes[k], ""
			if n.Kept == 0 {
				note = "  (left out)"
			} else if n.Kept < n.Triangles {
				note = fmt.Sprintf("  (%d kept)", n.Kept)
			}
			fmt.Fprintf(&text, "  %9d  %*s%s%s\n", n.Triangles, 2*min(depth, deepest), "", n.Name, note)
			list(k, depth+1)
		}
	}
	if list(-1, 0); empty > 0 {
		fmt.Fprintf(&text, "             and %d without triangles, which -json lists\n", empty)
	}
	return text.String()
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
