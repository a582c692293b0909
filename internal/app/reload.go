package app

import (
	"slices"
	"time"

	"github.com/respawn/respawn/internal/scenefile"
	"github.com/respawn/respawn/internal/watch"
)

// inputs are the files that a load read or looked for, and when it began.
type inputs struct {
	files []string
	read  time.Time
}

// watch has a save of any of these files reload the scene. A failure to watch is only a warning.
func (s *session) watch(in inputs) {
	var err error
	if s.watcher == nil && len(in.files) > 0 {
		s.watcher, err = watch.New()
	}
	if s.watcher != nil {
		err = s.watcher.Set(in.files, in.read)
	}
	if err != nil {
		s.warn([]string{"saved files may not be reloaded: " + err.Error()})
	}
}

// reloadSaved builds the scene anew if one of its files has been saved.
func (s *session) reloadSaved() {
	if s.watcher == nil {
		return
	}
	saved := s.watcher.Saved()
	if len(saved) == 0 {
		return
	}
	file := s.stage.Scene.File
	if len(saved) > 1 || saved[0] != file {
		s.loader = scenefile.NewLoader() // a cache notices a change of a model's own file alone
	}
	if slices.Contains(saved, file) && s.wanted.scene == file { // what the keys have set would hide the edit
		var flags scenefile.Overrides
		if file == s.scene {
			flags = s.overrides
		}
		s.wanted.overrides.Rate, s.wanted.overrides.Clip = flags.Rate, flags.Clip
	}
	s.wanted.saves++
	s.load()
}

// loadFailed reports a load that has failed. If it was a reload, the message stays, and the files that it
// looked for are watched as well.
func (s *session) loadFailed(tried setup, in inputs, err error) {
	if s.report(err); tried.saves != s.playing.saves {
		s.broken = err.Error()
		s.watch(inputs{slices.Concat(s.inputs.files, in.files), in.read})
	}
}
