// Package compat checks this checkout against the released commit: what the released manual shows is
// still there, and releases that the released controller began go on under this one.
package compat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// releasedCommit is named nowhere else. Move it at each release.
const releasedCommit = "7a8b3dbe5c95de010c2c1979303a25f39302fe5a"

const checkout = "../.."

// version is Ballast's source at one commit, and the program built from it.
type version struct {
	root, program string
}

var (
	buildPresent  = sync.OnceValues(func() (version, error) { return build("present", checkout) })
	buildReleased = sync.OnceValues(func() (version, error) {
		root, err := unpackReleased()
		if err != nil {
			return version{}, err
		}
		return build("released", root)
	})
)

// The Makefile runs this by itself, because go test says nothing of a skip.
func TestReleasedCommitIsThere(t *testing.T) { needReleasedCommit(t) }

// needReleasedCommit skips the test where the commit is absent, unless BALLAST_REQUIRE_RELEASE is set.
func needReleasedCommit(t *testing.T) {
	t.Helper()
	if _, err := output(checkout, "git", "cat-file", "-e", releasedCommit+"^{commit}"); err != nil {
		problem := fmt.Sprintf("the released commit is absent, as in a shallow clone or an archive: clone in full, or run `git fetch --unshallow`\n%v", err)
		if os.Getenv("BALLAST_REQUIRE_RELEASE") != "" {
			t.Fatal(problem)
		}
		t.Skip("SKIPPED: the checks against the release, because " + problem)
	}
}

func versions(t *testing.T) (released, present version) {
	t.Helper()
	needReleasedCommit(t)
	released, err := buildReleased()
	must(t, err)
	present, err = buildPresent()
	must(t, err)
	return released, present
}

// unpackReleased uses a place that lasts, because Go's build cache knows a package by its directory.
func unpackReleased() (string, error) {
	cache, err := sandbox.ToolCache()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "released-"+releasedCommit)
	if exists(root) {
		return root, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(cache, "unpacking-")
	if err != nil {
		return "", err
	}
	_, err = output(checkout, "bash", "-o", "pipefail", "-c", `git archive "$0" | tar -x -C "$1"`, releasedCommit, partial)
	if err == nil {
		// Checkouts share the cache, so another may have been quicker.
		if err = os.Rename(partial, root); exists(root) {
			err = nil
		}
	}
	return root, errors.Join(err, os.RemoveAll(partial))
}

func build(name, root string) (v version, err error) {
	if v.root, err = filepath.Abs(root); err != nil {
		return v, err
	}
	if v.program, err = filepath.Abs(filepath.Join(checkout, "bin", "e2e", name, "ballast")); err != nil {
		return v, err
	}
	_, err = output(v.root, "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", v.program, "./cmd/ballast")
	return v, err
}

// run returns what the version's program prints, and fails the test if the program does.
func (v version) run(t *testing.T, args ...string) string {
	t.Helper()
	printed, err := output(v.root, v.program, args...)
	must(t, err)
	return printed
}

// glob returns the paths that match a pattern, from the version's root.
func (v version) glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(v.root), pattern)
	must(t, err)
	return paths
}

func (v version) read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(v.root, path))
	must(t, err)
	return string(content)
}

func output(dir, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	printed, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, printed, &stderr)
	}
	return string(printed), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
