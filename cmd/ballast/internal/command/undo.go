package command

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Undo restores the template and inline ConfigMaps of a revision, which is named as for SetWeight.
// With "" it is the stable revision if the spec differs from that, and otherwise the one that served before it.
func (c *Cluster) Undo(ctx context.Context, namespace, name, revision string) (string, error) {
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		t, err := c.template(ctx, r)
		if err != nil {
			return "", err
		}
		revisions, err := c.Revisions(ctx, r)
		if err != nil {
			return "", err
		}
		if revision == "" && r.Status.StableRS == v1alpha1.TakenOver {
			return "", fmt.Errorf("the pods that rollout %s takes over from have no template to restore: abort returns to them", name)
		}
		if revision == "" {
			// Kept for a retry, which must not go back one further.
			if revision = previous(r, t, revisions); revision == "" {
				return "", fmt.Errorf("rollout %s has no earlier revision; spec.revisionHistoryLimit says how many are kept", name)
			}
		}
		target, err := find(r, revisions, revision)
		if err != nil {
			return "", err
		}
		ofTemplate, ofRollout, err := restore(r, t, target)
		if err != nil {
			return "", err
		}
		if ofTemplate == nil {
			return "has the template of revision " + target.String() + " already", nil
		}
		return "returns to revision " + target.String() + howSoon(r, target) + notRestored(r, target), c.editTemplate(ctx, r, v1alpha1.VerbUndo, t, ofTemplate, ofRollout)
	})
}

// howSoon warns of what comes between an undo and the requests. A return to stable has no steps, and passes spec.paused.
func howSoon(r *v1alpha1.Rollout, target Revision) string {
	switch {
	case target.Hash != r.Status.StableRS && target.Standing().HasBeenStable():
		return whatHolds(r) + "; that is a release, and rollback skips its steps"
	case target.Hash != r.Status.StableRS:
		return whatHolds(r)
	case r.Status.ManualTraffic:
		return "; remove or edit spec.traffic before the next release"
	}
	return ""
}

// notRestored names the rest of the spec, as far as it has changed since it last had a revision's template.
func notRestored(r *v1alpha1.Rollout, target Revision) string {
	if changed := spec.ChangedSince(target.specDigest(), &r.Spec); len(changed) > 0 {
		return "; not restored, and changed since that revision: " + strings.Join(changed, ", ")
	}
	return ""
}

// restore returns the edits that make the spec ask for a revision, or none if it does.
func restore(r *v1alpha1.Rollout, t *template, target Revision) (ofTemplate, ofRollout []edit, err error) {
	// The template stays raw, so that pod fields newer than this build survive.
	var source struct {
		v1alpha1.RevisionSource
		Template json.RawMessage `json:"template"`
	}
	err = json.Unmarshal([]byte(target.ReplicaSet.Annotations[v1alpha1.SourceAnnotation]), &source)
	if err == nil {
		err = json.Unmarshal(source.Template, &source.RevisionSource.Template)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the annotation %s of ReplicaSet %s is damaged; apply that revision's manifest instead: %w",
			v1alpha1.SourceAnnotation, target.ReplicaSet.Name, err)
	}
	ofRollout = restoreConfigMaps(r.Spec.ConfigurationResources, source.ConfigMaps)
	if len(ofRollout) == 0 && equality.Semantic.DeepEqual(t.PodTemplateSpec, source.RevisionSource.Template) {
		return nil, nil, nil
	}
	return []edit{{"replace", t.path, source.Template}}, ofRollout, nil
}

// previous returns the hash of the revision that a plain undo means.
func previous(r *v1alpha1.Rollout, t *template, revisions []Revision) string {
	asksFor := func(hash string) bool {
		revision, err := find(r, revisions, hash)
		if err != nil {
			return false
		}
		edits, _, err := restore(r, t, revision)
		return err == nil && edits == nil
	}
	// The status does not tell of a template that is invalid, or that spec.paused holds back.
	// A second undo, while the first is under way or after a rollback, must not go forward again.
	switch status := r.Status; {
	case status.PreviousStableRS != "" && !status.Abort && asksFor(status.PreviousStableRS):
		return status.PreviousStableRS
	case slices.ContainsFunc(revisions, func(rev Revision) bool { return rev.Hash == status.StableRS }) && (status.RolledBackFrom != "" || !asksFor(status.StableRS)):
		return status.StableRS
	}
	// One that has been stable goes first, since the one numbered before may have been aborted.
	candidates := []string{r.Status.StableRS, r.Status.PreviousStableRS}
	kept := map[string]bool{}
	for _, rev := range revisions {
		candidates = append(candidates, rev.Hash)
		kept[rev.Hash] = !rev.Standing().Failed()
	}
	for _, hash := range candidates {
		if kept[hash] && hash != r.Status.CurrentPodHash {
			return hash
		}
	}
	return ""
}

// restoreConfigMaps returns the edits that make wanted the inline ConfigMaps. Other resources stay.
func restoreConfigMaps(resources []v1alpha1.ConfigurationResource, wanted []v1alpha1.InlineConfigMap) []edit {
	const path = "/spec/configurationResources"
	var edits []edit
	if len(resources) == 0 {
		edits = append(edits, edit{"add", path, json.RawMessage("[]")})
	}
	var present []v1alpha1.InlineConfigMap
	for i, resource := range slices.Backward(resources) {
		if resource.ConfigMap != nil {
			present = slices.Insert(present, 0, *resource.ConfigMap)
			edits = append(edits, edit{Op: "remove", Path: path + "/" + strconv.Itoa(i)})
		}
	}
	if equality.Semantic.DeepEqual(present, wanted) {
		return nil
	}
	for _, configMap := range wanted {
		edits = append(edits, edit{"add", path + "/-", v1alpha1.ConfigurationResource{ConfigMap: &configMap}})
	}
	return edits
}
