# Programs are cached outside the checkout; BALLAST_TOOLS names another place.
CONTROLLER_GEN := controller-gen v0.23.0
GOLANGCI_LINT := golangci-lint 2.12.2

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
PREFIX ?= $(HOME)/.local

.PHONY: build install dist shipped bench tools generate check-generated lint test compat demo sandbox need-go

build: need-go
	go build -ldflags "-X main.version=$(VERSION)" -o bin/ballast ./cmd/ballast

# The link makes it `kubectl ballast` as well.
install: build
	install -d "$(PREFIX)/bin"
	install bin/ballast "$(PREFIX)/bin/ballast"
	ln -sf ballast "$(PREFIX)/bin/kubectl-ballast"

dist: need-go
	rm -rf dist && mkdir dist
	for platform in $(PLATFORMS); do \
		name=ballast_$(VERSION)_$$platform && \
		CGO_ENABLED=0 GOOS=$${platform%_*} GOARCH=$${platform#*_} \
			go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" -o dist/$$name/ballast ./cmd/ballast && \
		ln -s ballast dist/$$name/kubectl-ballast && $(MAKE) --no-print-directory shipped TO=dist/$$name && \
		tar -czf dist/$$name.tar.gz -C dist $$name && rm -r dist/$$name || exit; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz > checksums.txt

# Copies what an archive has beside the program into the folder TO, at the paths that the manual names.
shipped:
	tar -cf - --exclude='*.go' --exclude=internal README.md CHANGELOG.md docs controller/manifests | tar -xf - -C "$(TO)"

# Everything that the sandbox runs.
tools: need-go
	@awk '!/^#/ {print $$2, $$3}' e2e/sandbox/programs.txt | sort -u | while read -r package; do .tools/install $$package >/dev/null || exit; done

generate: need-go
	bin=$$(.tools/install $(CONTROLLER_GEN)) && \
	"$$bin/controller-gen" object paths=./core/v1alpha1 paths=./traffic && \
	"$$bin/controller-gen" crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true paths=./core/v1alpha1 output:crd:dir=controller/manifests/crds
	go generate ./...

# Compares before with after, so that it also works with uncommitted changes.
checksums = git ls-files -z --cached --others --exclude-standard | xargs -0 cksum 2>/dev/null | sort
check-generated:
	@before=$$($(checksums)) && $(MAKE) --no-print-directory generate && \
	[ "$$before" = "$$($(checksums))" ] || { echo "Generated files were out of date: run 'make generate' and commit the result." >&2; exit 1; }

# The linter's cache holds absolute paths, so one that checkouts share reports files that are elsewhere, or gone.
lint: need-go
	go vet ./...
	bin=$$(.tools/install $(GOLANGCI_LINT)) && GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" "$$bin/golangci-lint" run ./...

# The end-to-end packages get the machine one at a time: a Skipper that is starved of CPU drops requests.
# Their tests mostly wait, so many more run at once than there are cores.
test: tools
	go test -count=1 $$(go list ./... | grep -v /e2e)
	go test -count=1 -p 1 -parallel 16 -timeout 30m ./e2e/...
	@command -v chromium >/dev/null || echo "SKIPPED: the dashboard's browser tests, because chromium is not on PATH." >&2
	@go test -count=1 -v -run TestReleasedCommitIsThere ./e2e/compat | grep SKIPPED: >&2 || true
	@go test -count=1 -v -run TestMachineSuffices ./e2e/node | grep -o 'SKIPPED:.*' >&2 || true

# Only the checks against the released commit, which test includes.
compat: tools
	BALLAST_REQUIRE_RELEASE=1 go test -count=1 ./e2e/compat

demo: tools build
	go run ./e2e/demo

sandbox: tools build
	go run ./e2e/demo --stay

# BENCH takes the flags that `go run ./e2e/bench --help` lists.
bench: tools build
	go run ./e2e/bench $(BENCH)

need-go:
	@command -v go >/dev/null || { echo "Go 1.26 or later is needed: see https://go.dev/doc/install" >&2; exit 1; }
