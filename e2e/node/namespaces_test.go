package node

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// The users inside may not walk the paths to these, so they inherit them as open files.
const (
	testProgram    = "/proc/self/fd/3"
	ballastProgram = "/proc/1/fd/4"
	toolCache      = "/proc/1/fd/5"
)

const insideVariable = "BALLAST_INSIDE_NODE"

// inside reports whether this process is the first of the namespaces that rerunInside has made.
func inside() bool { return os.Getpid() == 1 && os.Getenv(insideVariable) != "" }

// isolated runs a program as root of new namespaces. Their ids are nobody's on the machine, so the
// kernel itself refuses any change to its settings, cgroups and files.
func isolated(program ...string) *exec.Cmd {
	args := append([]string{"--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--mount-proc"}, program...)
	cmd := exec.Command("unshare", args...)
	if os.Geteuid() == 0 {
		ids := []syscall.SysProcIDMap{{HostID: 1 << 30, Size: 1 << 16}}
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER,
			UidMappings: ids, GidMappings: ids, GidMappingsEnableSetgroups: true,
			Credential: &syscall.Credential{},
		}
	} else {
		cmd = exec.Command("unshare", append([]string{"--map-auto", "--setuid=0", "--setgid=0"}, args...)...)
	}
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + strings.Join(systemPath, ":")}
	return cmd
}

// rerunInside runs the test again in new namespaces. All their processes and files end with it.
func rerunInside(t *testing.T) {
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	cmd := isolated(testProgram, "-test.v", "-test.parallel=3", "-test.timeout=10m", "-test.run="+t.Name()+"/"+subtests)
	cmd.Env = append(cmd.Env, insideVariable+"=1", "BALLAST_TOOLS="+toolCache, "HOME=/tmp")
	cmd.Stdout = t.Output()
	cmd.Stderr = cmd.Stdout

	etcd, err := sandbox.Program("etcd")
	must(t, err)
	cmd.ExtraFiles = []*os.File{open(t, "/proc/self/exe"), buildBallast(t), open(t, filepath.Join(etcd, "../../.."))}

	// Only this process holds the pipe, so it closes even on kill -9.
	_, err = cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Run())
}

// endWithParent is the other end of rerunInside's pipe.
func endWithParent() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}

// buildBallast returns the program as an open file that has no name, and so cannot be left behind.
func buildBallast(t *testing.T) *os.File {
	dir, err := os.MkdirTemp("", "ballast-node-")
	must(t, err)
	defer func() { must(t, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "ballast")
	run(t, exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "../../cmd/ballast"))
	return open(t, path)
}

func open(t *testing.T, path string) *os.File {
	file, err := os.Open(path)
	must(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}
