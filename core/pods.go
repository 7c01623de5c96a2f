package core

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	// rolesAnnotation marks a ReplicaSet whose pods may have role metadata, even if the spec has none now.
	rolesAnnotation = "ballast.dev/roles"
	// roleKeysAnnotation lists the role metadata that a pod has.
	roleKeysAnnotation = "ballast.dev/role-keys"
)

// NeedsPods reports whether a decision depends on single pods. Most do not, and then no pod is cached.
func (c *RolloutContainer) NeedsPods() bool {
	s := strategyOf(c.Rollout, c.Options)
	return s.hasRoleMetadata() || s.capsPods() || c.restartPending() ||
		slices.ContainsFunc(c.ReplicaSets, func(rs *appsv1.ReplicaSet) bool { return rs.Annotations[rolesAnnotation] != "" })
}

func (s strategy) hasRoleMetadata() bool {
	return s.stableMetadata != nil || s.canaryMetadata != nil
}

func (p *pass) roleMetadata(stable bool) *traffic.Metadata {
	if stable {
		return p.strategy.stableMetadata
	}
	return p.strategy.canaryMetadata
}

func (p *pass) roleMetadataOf(r *revision) *traffic.Metadata {
	serving := cmp.Or(p.stable, p.latest)
	if p.strategy.atomic && p.latest.next == traffic.Full {
		serving = p.latest // blue-green is active from the switch on
	}
	if r != serving && r != p.latest {
		return nil
	}
	return p.roleMetadata(r == serving)
}

func roleKeys(role *traffic.Metadata) string {
	if role == nil {
		return ""
	}
	return k8s.ListKeys(role.Labels, role.Annotations)
}

// writePodMetadata gives live pods their revision's role. A key of an earlier role goes back to the template's value.
func (p *pass) writePodMetadata(r *revision) {
	role := p.roleMetadataOf(r)
	keys := roleKeys(role)
	for _, pod := range r.pods {
		earlier := pod.Annotations[roleKeysAnnotation]
		if pod.DeletionTimestamp != nil || (keys == "" && earlier == "") || r.source() == nil {
			continue
		}
		p.change(k8s.Change{Kind: PodKind, Existing: pod, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
			updated, base := *pod, r.source().Template
			updated.Labels = restoreKeys(pod.Labels, base.Labels, earlier, k8s.LabelKey)
			updated.Annotations = restoreKeys(pod.Annotations, base.Annotations, earlier, k8s.AnnotationKey)
			delete(updated.Annotations, roleKeysAnnotation)
			addMetadata(&updated.ObjectMeta, role)
			if keys != "" {
				metav1.SetMetaDataAnnotation(&updated.ObjectMeta, roleKeysAnnotation, keys)
			}
			return &updated, nil
		}})
	}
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
