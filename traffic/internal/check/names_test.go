package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

func TestEveryNameInSkippersSourceIsFamiliar(t *testing.T) {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/zalando/skipper").Output()
	if err != nil {
		t.Fatal(err)
	}
	for file, familiar := range map[string]sets.Set[string]{"filters/filters.go": standardFilters, "predicates/predicates.go": standardPredicates} {
		source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), file))
		constants := regexp.MustCompile(`(?m)^\t[A-Z]\w+ += "(\w+)"`).FindAllStringSubmatch(string(source), -1)
		if len(constants) == 0 {
			t.Fatalf("found no names in %s (error: %v)", file, err)
		}
		for _, constant := range constants {
			if !familiar.Has(constant[1]) {
				t.Errorf("%s of %s is not listed", constant[1], file)
			}
		}
	}
}
