package e2e

import (
	"strings"
	"testing"
)

func TestKubeconformWorksAsDocumented(t *testing.T) {
	r := newEnv(t).newReader("kubeconform").withArchive()
	r.follow("schemas.md", "")
	// A schema that is not found would pass everything.
	if checked := r.run("check -verbose ballast/docs/examples/analysis.yaml"); strings.Count(checked, "is valid") != 2 {
		t.Errorf("want a valid AnalysisTemplate and Rollout, got:\n%s", checked)
	}
}
