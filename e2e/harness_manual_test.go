package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(yaml|console)\n(?:# (\\S+\\.yaml)\n)?(.*?)```")
	// What differs from run to run: hashes, counts of requests below 100, and so the widths of columns.
	chance = regexp.MustCompile(`(?m)\b[2-9bcdf]{10}\b|^ *\d\d?( v\d)$`)
	spaces = regexp.MustCompile(` +`)
)

// reader does what the manual says, in a folder of its own and in the test's namespace.
type reader struct {
	*env
	folder, kubeconfig string
	// path has the folders of the programs that it uses.
	path []string
	// functions are the shell functions that it has defined.
	functions string
	// afterCommand may be nil.
	afterCommand func()
}

// newReader has ballast, kubectl and some more of the sandbox's programs.
func (e *env) newReader(programs ...string) *reader {
	e.Helper()
	r := &reader{env: e, folder: e.TempDir(), kubeconfig: e.kubeconfigWith(nil), path: []string{filepath.Dir(ballastProgram)}}
	for _, name := range append(programs, "kubectl") {
		program, err := sandbox.Program(name)
		e.must(err)
		r.path = append(r.path, filepath.Dir(program))
	}
	return r
}

// withArchive gives it the folder ballast, with the files that `make dist` ships.
func (r *reader) withArchive() *reader {
	r.Helper()
	checkout, err := filepath.Abs("..")
	r.must(err)
	r.run(`mkdir ballast && make -C "` + checkout + `" shipped TO="$PWD/ballast"`)
	return r
}

// follow goes through a page, or its part from one heading to the next, and returns how many commands it ran.
// A YAML block is the file that its first line names, or else shop.yaml. In a console block, a line after "$ " is run
// and the following lines are its output, in which "..." stands for any lines, or for the rest of one.
func (r *reader) follow(page, heading string) (ran int) {
	r.Helper()
	content, err := os.ReadFile(filepath.Join("..", "docs", page))
	r.must(err)
	text := strings.NewReplacer("ort: 8080", "ort: 18080", "default/", r.namespace+"/").Replace(r.localize(string(content)))
	if heading != "" {
		_, text, _ = strings.Cut(text, "# "+heading+"\n")
		text, _, _ = strings.Cut(text, "\n##")
	}
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		if block[1] == "yaml" {
			r.write(cmp.Or(block[2], "shop.yaml"), block[3])
			continue
		}
		for _, entry := range strings.Split("\n"+block[3], "\n$ ")[1:] {
			line, want, _ := strings.Cut(entry, "\n")
			if strings.Contains(line, "() {") {
				r.functions += line + "\n"
				continue
			}
			got := r.run(line)
			r.must(unless(looksLike(got, want), "$ %s\n%sbut the page has:\n%s", line, got, want))
			if ran++; r.afterCommand != nil {
				r.afterCommand()
			}
		}
	}
	r.must(unless(ran > 0, "%s has no command under %q", page, heading))
	return ran
}

func (r *reader) write(name, content string) {
	r.Helper()
	path := filepath.Join(r.folder, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
}

// run returns all that a command line prints. It must succeed.
func (r *reader) run(line string) string {
	r.Helper()
	shell := exec.CommandContext(r.ctx, "bash", "-o", "pipefail", "-c", r.functions+line)
	shell.Dir, shell.Env = r.folder, append(os.Environ(), "KUBECONFIG="+r.kubeconfig, "KUBECACHEDIR="+r.folder, "SKIPPER="+r.skippers[0].URL, "no_proxy=*",
		"HELM_CACHE_HOME="+r.folder, "HELM_CONFIG_HOME="+r.folder, "HELM_DATA_HOME="+r.folder, "PATH="+strings.Join(r.path, ":")+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	r.must(unless(err == nil, "$ %s\n%s(%v)", line, output, err))
	return string(output)
}

func looksLike(got, want string) bool {
	normal := func(text string) string {
		return spaces.ReplaceAllString(chance.ReplaceAllString(strings.TrimRight(text, "\n")+"\n", "_$1"), " ")
	}
	pattern := strings.NewReplacer(` \.\.\.`+"\n", " .*\n", `\.\.\.`+"\n", "(?:.*\n)*").Replace(regexp.QuoteMeta(normal(want)))
	return regexp.MustCompile("^" + pattern + "$").MatchString(normal(got))
}
