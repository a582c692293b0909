package app

import (
	"path/filepath"
	"strconv"

	"github.com/respawn/respawn/internal/stage"
	"github.com/respawn/respawn/scene"
	"github.com/respawn/respawn/scene/overlay"
)

// A screenState is what the program tells the overlay, besides what it finds in the stage.
type screenState struct {
	paused, help bool
	loading      loading
	message      string
	failure      bool // the message is of one
}

// A loading is a load under way, or none if it has no name.
type loading struct {
	name string
	done float32 // how far the levels of detail are, from 0 to 1; 0 while the files are read
}

func (l loading) print(hud *overlay.Overlay) {
	if l.done > 0 && l.done < 1 {
		hud.Progress(l.done, "building levels of ", l.name)
	} else if l.name != "" {
		hud.Progress(l.done, "loading ", l.name)
	}
}

func modeColor(m stage.Mode) scene.Color {
	return [...]scene.Color{stage.Pooled: 0x35c9b4, stage.Unpooled: 0xffa23e, stage.ECS: 0x8f9dff}[m]
}

// legend returns the key to the colours of the levels, with the triangles of the main pool's.
func legend(st *stage.Stage) []any {
	triangles, levels := st.Models[0].LevelTriangles(), 1
	if st.Scene.Detail > 0 {
		for _, p := range st.Drawables() {
			levels = max(levels, len(p.Model().LevelTriangles()))
		}
	}
	line := []any{overlay.Dim, "triangles"}
	for level := range levels {
		if line = append(line, scene.LevelColor(level), "  ██"); level < len(triangles) {
			line = append(line, overlay.Bright, "\u00a0", triangles[level]) // a space at which no row ends
		}
	}
	return line
}

// addLines adds this frame's lines to the overlay.
func (s *screen) addLines() {
	hud, state := s.overlay, &s.state
	if hud.Panel {
		s.addStatus()
	}
	if state.help {
		for _, key := range [...][2]string{
			{"M", "mode"}, {"S", "scene"}, {"O", "model"}, {"C", "clip"}, {"I", "instancing"}, {"L", "levels"}, {"+ -", "rate"},
			{"space", "pause"}, {".", "one step"}, {"R", "release all"}, {"P", "screenshot"}, {"F3", "overlay"}, {"H", "help"}, {"Esc", "quit"},
			{"drag", "orbit"}, {"wheel", "zoom"}, {"click", "pick, throw"}, {"drop", "your model"},
		} {
			hud.Help(key[0], key[1])
		}
	}
	s.stage.Overlay(hud, s.view.Camera())
	if state.failure {
		hud.Print(overlay.Warning, state.message)
	} else {
		hud.Print(state.message)
	}
	if state.loading.print(hud); s.view.ShowsLevels() {
		hud.Print(s.legend...)
	}
}

func (s *screen) addStatus() {
	mode, file := s.stage.Options.Mode, s.stage.Scene
	var rateText, detailText [32]byte
	rate, note := rateText[:0], ""
	if n := file.Rate(0); n > 0 {
		rate = append(strconv.AppendInt(append(rate, "  "...), int64(n+0.5), 10), "/s"...)
	}
	if s.state.paused {
		note = "  paused"
	} else if !s.view.Instanced() {
		note = "  node by node"
	}
	s.overlay.Status(modeColor(mode), mode.String(), overlay.Bright, "  ", filepath.Base(file.Name), overlay.Dim, rate, overlay.Bright, note)
	detail := strconv.AppendFloat(detailText[:0], float64(file.Detail), 'g', 5, 32)
	s.overlay.Status(overlay.Dim, "draws ", overlay.Bright, s.view.DrawCalls(), overlay.Dim, "   triangles ", overlay.Bright, s.view.Triangles(),
		overlay.Dim, "   detail ", overlay.Bright, detail, " px")
}
