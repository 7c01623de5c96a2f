package compat

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// inManual returns, by page, what the first group of a pattern matches in a version's manual.
func inManual(t *testing.T, v version, pattern string) map[string][]string {
	found, expression := map[string][]string{}, regexp.MustCompile(pattern)
	for _, page := range append(v.glob(t, "docs/*.md"), "README.md") {
		for _, match := range expression.FindAllStringSubmatch(v.read(t, page), -1) {
			found[page] = append(found[page], match[1])
		}
	}
	return found
}

func TestFilesThatTheManualOffersAreKept(t *testing.T) {
	released, present := versions(t)
	offered := released.glob(t, "docs/examples/*")
	for page, links := range inManual(t, released, `\]\(([^):]+\.(?:yaml|json))\)`) {
		for _, link := range links {
			offered = append(offered, path.Join(path.Dir(page), link))
		}
	}
	files := func(v version) facts {
		found := facts{}
		for _, file := range offered {
			if exists(filepath.Join(v.root, file)) {
				found.Insert("file " + file)
			}
		}
		return found
	}
	expectKept(t, files(released), files(present))
}

// lint applies the API server's validators and the controller's rules.
func TestReleasedExamplesAreAccepted(t *testing.T) {
	released, present := versions(t)
	accepted := func(v version) facts {
		found := facts{}
		for _, example := range released.glob(t, "docs/examples/*") {
			if _, err := output(released.root, v.program, "lint", "-f", example); err != nil {
				t.Log(err)
				continue
			}
			found.Insert("file " + example + " is accepted")
		}
		return found
	}
	expectKept(t, accepted(released), accepted(present))
}

func TestKustomizationsAreKept(t *testing.T) {
	released, present := versions(t)
	expectKept(t, kustomizations(t, released), kustomizations(t, present))
}

// kustomizations builds the base alone and with each component, as an overlay of a user's would.
func kustomizations(t *testing.T, v version) facts {
	const base = "controller/manifests"
	kubectl, err := sandbox.Program("kubectl")
	must(t, err)
	overlay := t.TempDir()
	must(t, os.CopyFS(filepath.Join(overlay, base), os.DirFS(filepath.Join(v.root, base))))
	objects := func(component string) (names []string) {
		must(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), fmt.Appendf(nil, "{resources: [%s], components: [%s]}", base, component), 0o600))
		built, err := output(overlay, kubectl, "kustomize")
		must(t, err)
		for _, object := range decode[metav1.PartialObjectMetadata](t, built) {
			names = append(names, object.Kind+" "+path.Join(object.Namespace, object.Name))
		}
		return names
	}

	found, inBase := facts{}, objects("")
	for _, object := range inBase {
		found.Insert("kustomization " + base + " makes " + object)
	}
	for _, component := range v.glob(t, base+"/optional/*") {
		found.Insert("kustomization " + component)
		for _, object := range objects(component) {
			if !slices.Contains(inBase, object) {
				found.Insert("kustomization " + component + " makes " + object)
			}
		}
	}
	return found
}
