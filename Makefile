ARGS ?=
LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
DIST = respawn-$(shell go env GOOS)-$(shell go env GOARCH)

# Linux with no display gets a virtual one.
ifeq ($(shell uname -s)$(DISPLAY),Linux)
XVFB := xvfb-run -a -s "-screen 0 1920x1200x24"
endif

.PHONY: run build test race lint bench endure media dist

# make run ARGS="-model ship.glb -mode unpooled"
run: build
ifdef XVFB
	@echo "There is no display: running for a few seconds under Xvfb."
	$(XVFB) build/respawn -frames 120 $(if $(NO_SHOT),,-screenshot build/screenshot.png) $(ARGS)
	@$(if $(NO_SHOT),,echo "The last frame is in build/screenshot.png.")
else
	build/respawn $(ARGS)
endif
NO_SHOT = $(filter -headless% -compare% -report% -bench% -screenshot% -inspect% -print-scene% -version -h,$(ARGS))

build:
	@scripts/setup $(if $(XVFB),display)
	go build -o build/respawn .

test:
	@scripts/setup test
	go test -timeout 20m ./...

# g3n passes buffer offsets to C as pointers, which the race detector's pointer check rejects.
race:
	@scripts/setup test
	go test -timeout 40m -race -gcflags='github.com/g3n/engine/...=-d=checkptr=0' ./...

lint:
	@scripts/setup
	go vet ./...
	go run $(LINT) run

bench: build
	@scripts/setup test
	$(XVFB) scripts/bench build/respawn
	GALLIUM_NOOP=1 go test -p 1 -run '^$$' -bench . -skip 'Benchmark100k' ./...
	go test -run '^$$' -bench 100k -benchtime 10x ./scene

endure:
	@scripts/setup test
	go test -p 1 -v -timeout 2h -run Endurance ./internal/app ./internal/stage -args -endure

media: build
	$(XVFB) scripts/media build/respawn

dist:
	@scripts/setup
	rm -rf dist/$(DIST)
	go build -trimpath -ldflags '-s -w' -o dist/$(DIST)/respawn$(shell go env GOEXE) .
	cp -R LICENSE README.md CHANGELOG.md docs dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)
