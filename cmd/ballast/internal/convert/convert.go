// Package convert turns the objects of other release tools into Ballast's.
package convert

import (
	"errors"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Options are the user's decisions.
type Options struct {
	// Accept has the IDs of the losses that the user has decided to bear, or AcceptAll.
	Accept []string
	// NoTakeOver is for a service that does not run yet.
	NoTakeOver bool
	// SkipperClasses are ingress classes that Skipper serves, besides those that have its name in theirs.
	SkipperClasses []string
}

// Result is a conversion's outcome.
type Result struct {
	// Documents are in the order of the input, each converted, merged into another or unchanged.
	// The unchanged ones are left out if a Rollout takes over.
	Documents []*manifest.Document
	// Notes say what was not carried over, and what to check.
	Notes []string
	// Undecided are the losses that the user has not accepted. While there are any, the documents must not be used.
	Undecided []Loss
}

// Convert turns all that it knows into Ballast's objects.
func Convert(input []*manifest.Document, options Options) (*Result, error) {
	c := newConversion(input, options)
	for _, document := range input {
		switch {
		case document.Is(argoGroup, "Rollout", "AnalysisTemplate", "ClusterAnalysisTemplate", "AnalysisRun"):
			fromArgo(c.consume(document))
		case document.Is("zalando.org", "StackSet"):
			fromStackSet(c.consume(document))
		case document.Is("flagger.app", "Canary"):
			fromFlagger(c.consume(document))
		case document.Is("core.oam.dev", "AppRollout"), document.Is("standard.oam.dev", "Rollout"):
			fromKubeVela(c.consume(document))
		}
	}
	// Deployments go last, as the others may have claimed them.
	for _, document := range input {
		if _, claimed := c.outcome[document]; claimed || !document.Is("apps", "Deployment") || c.input.borrowed[document] {
			continue
		}
		if owner := metav1.GetControllerOf(document); owner != nil {
			c.noteOn(document, "", "left as it is; it belongs to %s %s", owner.Kind, owner.Name)
		} else {
			fromDeployment(c.consume(document))
		}
	}
	if len(c.outcome) == 0 && !slices.ContainsFunc(input, lint.Applies) {
		c.Notes = append(c.Notes, "nothing was converted; ballast convert --help names the kinds that it reads")
	}
	c.collect(input)
	for _, s := range c.sources {
		s.reportRest("", s.rest)
	}
	if c.checkAccepted(); len(c.failures) > 0 {
		return nil, errors.New(strings.Join(c.failures, "; "))
	}
	return new(c.Result), nil
}

// collect fills in the documents. Those of a take-over go beside the old ones, which must not be there twice.
func (c *conversion) collect(input []*manifest.Document) {
	beside, unchanged := len(c.takingOver) > 0, 0
	for _, document := range input {
		if outcome, consumed := c.outcome[document]; consumed {
			c.Documents = append(c.Documents, outcome...)
			if beside && strings.HasSuffix(document.GetKind(), "Template") {
				c.noteOn(document, "", "the second merge deletes it too, unless something else uses it")
			}
			continue
		}
		if group := document.GroupVersionKind().Group; group == argoGroup || group == "flagger.app" || document.Is("zalando.org", "Stack") {
			c.noteOn(document, "", "left as it is; Ballast has no such kind")
		}
		if c.retarget(document) || !beside {
			c.Documents = append(c.Documents, document)
		} else {
			unchanged++
		}
	}
	if unchanged > 0 {
		c.Notes = append(c.Notes, "the result goes beside the input, so it leaves out "+view.Count(unchanged, "unchanged object"))
	}
}

type conversion struct {
	Options
	Result
	input   *index
	outcome map[*manifest.Document][]*manifest.Document // what a consumed document became
	// These know a Rollout by its source.
	successors lookup[workload]
	replaced   map[*manifest.Document]workload
	takingOver map[*manifest.Document]bool

	argoTemplates map[*manifest.Document]*argoTemplate
	sources       []*source
	lossIDs       map[string]bool
	failures      []string
}

func newConversion(input []*manifest.Document, options Options) *conversion {
	return &conversion{
		Options: options, input: newIndex(input), outcome: map[*manifest.Document][]*manifest.Document{},
		successors: lookup[workload]{}, replaced: map[*manifest.Document]workload{}, takingOver: map[*manifest.Document]bool{},
		argoTemplates: map[*manifest.Document]*argoTemplate{}, lossIDs: map[string]bool{},
	}
}

// noteOn is for a document that is not consumed.
func (c *conversion) noteOn(document *manifest.Document, path, format string, args ...any) {
	c.open(document, "", nil).note(path, format, args...)
}

func (c *conversion) open(document *manifest.Document, prefix string, rest map[string]any) *source {
	s := &source{c, document, prefix, rest}
	c.sources = append(c.sources, s)
	return s
}

// consume takes a document out of the output, to be made into something else.
func (c *conversion) consume(document *manifest.Document) *source {
	if _, consumed := c.outcome[document]; !consumed {
		c.outcome[document] = nil
	}
	rest := document.DeepCopy().Object
	for _, name := range []string{"apiVersion", "kind", "metadata", "status"} {
		delete(rest, name)
	}
	return c.open(document, "", rest)
}

// bookkeeping lists the prefixes of the annotations and labels that tools keep for themselves.
var bookkeeping = []string{
	"kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/", "rollout.argoproj.io/", "autoscaling.alpha.kubernetes.io/",
	"argocd.argoproj.io/tracking-id", "meta.helm.sh/", "kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name",
}

func isBookkeeping(key string) bool {
	return slices.ContainsFunc(bookkeeping, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// userAnnotations returns a document's annotations without the bookkeeping, or nil.
func userAnnotations(document *manifest.Document) map[string]string {
	annotations := document.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return isBookkeeping(key) })
	if len(annotations) == 0 {
		return nil
	}
	return annotations
}

// begin starts one of Ballast's objects, with the source's identity and none of what the API server added.
func (s *source) begin(kind string) fields {
	// The getters below would pass over a value of the wrong type.
	if err := recode(s.document.Object["metadata"], &metav1.ObjectMeta{}); err != nil {
		s.fail("metadata", err)
	}
	object := fields{"apiVersion": v1alpha1.GroupVersion.String(), "kind": kind, "spec": fields{}}
	object.put("metadata.name", s.document.GetName())
	object.put("metadata.generateName", s.document.GetGenerateName())
	object.put("metadata.namespace", s.document.GetNamespace())
	object.put("metadata.labels", s.document.GetLabels())
	object.put("metadata.annotations", userAnnotations(s.document))
	return object
}

// emit puts an object in the source's place, without the fields that Ballast does not have.
func (s *source) emit(object fields) {
	result := &manifest.Document{File: s.document.File}
	decoded, err := plain(object)
	if err != nil {
		s.fail("", err)
		return
	}
	result.Object = decoded.(map[string]any)
	if lint.Applies(result) {
		for _, path := range lint.Prune(result) {
			// "nalysis." fits analysis, prePromotionAnalysis and postPromotionAnalysis.
			if result.GetKind() != "Rollout" || strings.Contains(path, "nalysis.") || strings.Contains(path, ".analyses[") {
				s.weaken(path, "Ballast does not have this field, so the analysis runs without it")
			} else {
				s.note(path, "not carried over")
			}
		}
	}
	s.outcome[s.document] = append(s.outcome[s.document], result)
}
