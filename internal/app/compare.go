package app

import (
	"errors"

	"github.com/respawn/respawn/internal/scenefile"
)

func (p *program) compareModes(*scenefile.Scene) error { return errors.ErrUnsupported }
