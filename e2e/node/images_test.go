package node

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// image is a program with the libraries that it needs, and perhaps further files.
type image struct {
	name    string
	program string
	args    []string
	files   fstest.MapFS
}

// load hands containerd the image as one layer, in the format of `docker save`.
func (i image) load(t *testing.T) {
	layer := archive(t, i.rootFS(t))
	config, err := json.Marshal(map[string]any{
		"os":           "linux",
		"architecture": runtime.GOARCH,
		"config":       map[string]any{"Entrypoint": append([]string{"/program"}, i.args...)},
		"rootfs":       map[string]any{"type": "layers", "diff_ids": []string{fmt.Sprintf("sha256:%x", sha256.Sum256(layer))}},
	})
	must(t, err)
	cmd := exec.Command("ctr", "--namespace=k8s.io", "images", "import", "--snapshotter=native", "-")
	cmd.Stdin = bytes.NewReader(archive(t, fstest.MapFS{
		"manifest.json": {Data: fmt.Appendf(nil, `[{"Config": "config.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, i.name)},
		"config.json":   {Data: config},
		"layer.tar":     {Data: layer},
	}))
	run(t, cmd)
}

var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

func (i image) rootFS(t *testing.T) fstest.MapFS {
	program, err := exec.LookPath(i.program)
	must(t, err)
	root := fstest.MapFS{"program": executable(t, program)}
	libraries, _ := exec.Command("ldd", program).Output() // fails for a static program, which needs none
	for _, match := range libraryPath.FindAllStringSubmatch(string(libraries), -1) {
		root[strings.TrimPrefix(match[1], "/")] = executable(t, match[1])
	}
	maps.Copy(root, i.files)
	return root
}

func executable(t *testing.T, path string) *fstest.MapFile {
	content, err := os.ReadFile(path)
	must(t, err)
	return &fstest.MapFile{Data: content, Mode: 0o755}
}

func archive(t *testing.T, files fstest.MapFS) []byte {
	var buffer bytes.Buffer
	writer := tar.NewWriter(&buffer)
	must(t, writer.AddFS(files))
	must(t, writer.Close())
	return buffer.Bytes()
}
