package node

import (
	"context"
	"embed"
	"os/exec"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// patience bounds each wait. It is generous because test machines are busy.
const patience = 2 * time.Minute

//go:embed testdata
var testdata embed.FS

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, check func(context.Context) error) {
	t.Helper()
	must(t, sandbox.Eventually(t.Context(), patience, check))
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// render fills in a file of testdata.
func render(t *testing.T, name string, data any) string {
	t.Helper()
	var text strings.Builder
	must(t, template.Must(template.ParseFS(testdata, "testdata/"+name)).Execute(&text, data))
	return text.String()
}
