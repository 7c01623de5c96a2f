version: "2017-09-20"
pipeline:
  - id: build
    type: script
    vm_config:
      type: linux
      image: cdp-runtime/go
    cache:
      paths:
        - /go/pkg/mod
        - ~/.cache/go-build
        - ~/.cache/ballast
    commands:
      - desc: Install what the tests need
        cmd: |
          command -v chromium || { apt-get update && apt-get install --yes --no-install-recommends chromium; }
          make tools
      - desc: Check generated files and lint
        cmd: make check-generated lint
      - desc: Test
        cmd: |
          [ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch --unshallow
          BALLAST_REQUIRE_RELEASE=1 make test
      - desc: Build
        cmd: make build
