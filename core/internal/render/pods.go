package render

import (
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// podRoles says which metadata each revision's pods get. Blue-green is active from the switch on.
func podRoles(o *observe.Observed, moves *safety.Moves) map[*observe.Revision]*traffic.Metadata {
	if !o.Spec.HasRoleMetadata() {
		return nil
	}
	serving := o.StableOrFirst()
	if o.Spec.AllOrNothing && moves.Of(o.Latest).Weight == traffic.Full {
		serving = o.Latest
	}
	roles := map[*observe.Revision]*traffic.Metadata{o.Latest: o.Spec.CanaryMetadata}
	roles[serving] = o.Spec.StableMetadata
	return roles
}

// addRole also lists the keys that it sets, so that they can be taken back.
func addRole(meta *metav1.ObjectMeta, role *traffic.Metadata) {
	if role == nil {
		return
	}
	role.AddTo(meta)
	if keys := k8s.ListKeys(role.Labels, role.Annotations); keys != "" {
		metav1.SetMetaDataAnnotation(meta, names.RoleKeysAnnotation, keys)
	}
}

// podMetadata gives live pods their revision's role. A key of an earlier role goes back to the template's value.
func podMetadata(r *observe.Revision, role *traffic.Metadata) (changes []k8s.Change) {
	for _, pod := range r.Pods {
		earlier := pod.Annotations[names.RoleKeysAnnotation]
		if pod.DeletionTimestamp != nil || (role == nil && earlier == "") || r.Source() == nil {
			continue
		}
		changes = append(changes, k8s.Change{Kind: kinds.Pod, Existing: pod, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
			updated, base := *pod, r.Source().Template // no deep copy, since this runs for every pod in every pass
			updated.Labels = restoreKeys(pod.Labels, base.Labels, earlier, k8s.LabelKey)
			updated.Annotations = restoreKeys(pod.Annotations, base.Annotations, earlier, k8s.AnnotationKey)
			delete(updated.Annotations, names.RoleKeysAnnotation)
			addRole(&updated.ObjectMeta, role)
			return &updated, nil
		}})
	}
	return changes
}

func restoreKeys(current, base map[string]string, keys, prefix string) map[string]string {
	restored := maps.Clone(current)
	for entry := range strings.FieldsSeq(keys) {
		if key, ok := strings.CutPrefix(entry, prefix); ok && restored != nil {
			if value, inBase := base[key]; inBase {
				restored[key] = value
			} else {
				delete(restored, key)
			}
		}
	}
	return restored
}
