package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Difference is what sets one revision apart from another.
type Difference struct {
	From, To Revision
	// Unified is the diff of their templates and inline ConfigMaps, as YAML.
	Unified string
	// Fields are the others of the spec that differ between the last specs that had these templates, if FieldsKnown.
	Fields      []string
	FieldsKnown bool
}

// Compare takes names as SetWeight does. By default to is the latest revision, and from the one that served before it.
func Compare(r *v1alpha1.Rollout, revisions []Revision, from, to string) (d Difference, err error) {
	if d.To, err = find(r, revisions, cmp.Or(to, "latest")); err != nil {
		return d, err
	}
	if from = cmp.Or(from, predecessor(&r.Status, revisions, d.To)); from == "" {
		return d, fmt.Errorf("nothing to compare with: rollout %s has only revision %s", r.Name, d.To)
	}
	if d.From, err = find(r, revisions, from); err != nil {
		return d, err
	}
	before, fromErr := d.From.sourceLines()
	after, toErr := d.To.sourceLines()
	if err := cmp.Or(fromErr, toErr); err != nil {
		return d, err
	}
	d.Fields, d.FieldsKnown = spec.ChangedBetween(d.From.specDigest(), d.To.specDigest())
	d.Unified, err = difflib.GetUnifiedDiffString(difflib.UnifiedDiff{
		A: before, FromFile: "revision " + d.From.String(), B: after, ToFile: "revision " + d.To.String(), Context: 3,
	})
	return d, err
}

// predecessor returns the hash of stable, of a revision that was stable before it, or else of the newest other.
func predecessor(status *v1alpha1.RolloutStatus, revisions []Revision, of Revision) string {
	others := slices.DeleteFunc(slices.Clone(revisions), func(rev Revision) bool { return rev.Hash == of.Hash })
	for _, hash := range []string{status.StableRS, status.RolledBackFrom, status.PreviousStableRS} {
		if slices.ContainsFunc(others, func(rev Revision) bool { return rev.Hash == hash }) {
			return hash
		}
	}
	if len(others) == 0 {
		return ""
	}
	return others[0].Hash
}

func (r Revision) sourceLines() ([]string, error) {
	// It has no type, so that pod fields newer than this build show too.
	var source any
	if err := json.Unmarshal([]byte(r.ReplicaSet.Annotations[v1alpha1.SourceAnnotation]), &source); err != nil {
		return nil, fmt.Errorf("the annotation %s of ReplicaSet %s is damaged, so revision %s cannot be compared: %w", v1alpha1.SourceAnnotation, r.ReplicaSet.Name, r, err)
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := errors.Join(encoder.Encode(source), encoder.Close())
	return slices.Collect(strings.Lines(text.String())), err
}

// specDigest is that of the last spec that had the revision's template.
func (r Revision) specDigest() string {
	annotations := r.ReplicaSet.Annotations
	return cmp.Or(annotations[names.ServedWithAnnotation], spec.Digest(annotations[names.AcceptedSpecAnnotation]))
}
