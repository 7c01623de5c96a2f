package node

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// systemPath is the PATH inside the namespaces, whose users cannot read anyone's home.
var systemPath = []string{"/usr/sbin", "/usr/bin", "/sbin", "/bin"}

// `make test` runs this alone, to say what was skipped.
func TestMachineSuffices(t *testing.T) { requireMachine(t) }

// requireMachine skips the test where no node can run, or fails it if BALLAST_REQUIRE_NODE is set.
func requireMachine(t *testing.T) {
	t.Helper()
	err := checkMachine()
	switch {
	case err == nil:
	case os.Getenv("BALLAST_REQUIRE_NODE") != "":
		t.Fatalf("BALLAST_REQUIRE_NODE is set, but %v", err)
	default:
		t.Skipf("SKIPPED: the test on a real node, because %v.", err)
	}
}

func checkMachine() error {
	if missing := missingPackages(); len(missing) > 0 {
		return fmt.Errorf("it needs the Debian packages %s", strings.Join(missing, ", "))
	}
	if self, err := os.Stat("/proc/self/exe"); err == nil && self.Mode()&0o005 != 0o005 {
		return errors.New("the umask keeps the node's users from running the programs")
	}
	// Most containers refuse the namespaces or their /proc, and some kernels lack these links.
	if output, err := isolated("sh", "-c", "ip link add type bridge && ip link add type veth").CombinedOutput(); err != nil {
		return fmt.Errorf("it cannot make its namespaces, which takes root or 65,536 ids in /etc/subuid and /etc/subgid (%w: %q)",
			err, strings.TrimSpace(string(output)))
	}
	return nil
}

func missingPackages() []string {
	packages := map[string]string{
		"containerd":                  "containerd",
		"containernetworking-plugins": "/usr/lib/cni/bridge",
		"iproute2":                    "ip",
		"nginx":                       "nginx",
		"runc":                        "runc",
	}
	if os.Geteuid() != 0 {
		packages["uidmap"] = "newuidmap"
	}
	var missing []string
	for name, program := range packages {
		if !installed(program) {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing)
	return missing
}

func installed(program string) bool {
	if filepath.IsAbs(program) {
		_, err := exec.LookPath(program)
		return err == nil
	}
	return slices.ContainsFunc(systemPath, func(dir string) bool { return installed(filepath.Join(dir, program)) })
}
