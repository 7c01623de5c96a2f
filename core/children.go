package core

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// writeChildren lists the writes that make each revision what the pass has decided.
func (p *pass) writeChildren() {
	p.writeFinalizer()
	expired := p.expiredRevisions()
	p.writeConfiguration(expired)
	for _, r := range p.revisions {
		p.writeService(r)
		p.writeAutoscaler(r)
		switch {
		case slices.Contains(expired, r):
			p.change(k8s.Delete(ReplicaSetKind, r.replicaSet))
		case r != p.latest && r.size == 0 && r.replicas == 0:
			// Most revisions are such records, and comparing them would be most of a pass.
		case r.replicaSet != nil || r == p.latest || (r.size > 0 && r.source() != nil):
			p.change(child(ReplicaSetKind, r.replicaSet, func() *appsv1.ReplicaSet { return p.replicaSet(r) }))
		}
	}
	p.evictOldPods()
	p.writeWorkload()
	// Pods are many, so they come last, and those of the newest revision first.
	for _, r := range slices.Backward(p.revisions) {
		p.writePodMetadata(r)
	}
}

// expiredRevisions are those past the history limit, and finished experiments. Each has long been drained.
func (p *pass) expiredRevisions() []*revision {
	var expired []*revision
	room := ptr.Deref(p.spec.RevisionHistoryLimit, 10)
	for _, r := range slices.Backward(p.revisions) {
		if r.replicaSet == nil || p.isLive(r) || r.replicaSet.Status.Replicas > 0 || !r.settled() {
			continue
		}
		if r.experimentID == "" && (room > 0 || p.isNamedByTraffic(r)) {
			room--
		} else {
			expired = append(expired, r)
		}
	}
	return expired
}

func (p *pass) isNamedByTraffic(r *revision) bool {
	return slices.ContainsFunc(p.spec.Traffic, func(target v1alpha1.TrafficTarget) bool { return p.resolve(target.Revision.String()) == r })
}

// isLive reports whether a revision is more than a record in the history.
func (p *pass) isLive(r *revision) bool {
	return r == p.latest || r == p.stable || r.size > 0 || r.replicas > 0 || r.service != nil || r.weight > 0 || r.wish.weight > 0
}

// revisionMeta is the metadata by which findRevisions knows a revision again.
func (p *pass) revisionMeta(r *revision) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name:   r.name,
		Labels: map[string]string{v1alpha1.HashLabel: r.hash},
		Annotations: map[string]string{
			v1alpha1.SourceAnnotation:   r.sourceJSON,
			v1alpha1.RevisionAnnotation: strconv.FormatInt(r.number, 10),
		},
	}
	if r.version != "" {
		meta.Labels[v1alpha1.VersionLabel] = r.version
	}
	if len(r.earlierNumbers) > 0 {
		meta.Annotations[EarlierNumbersAnnotation] = strings.Join(r.earlierNumbers, " ")
	}
	if r.experimentID != "" {
		meta.Labels[v1alpha1.ExperimentLabel], meta.Annotations[experimentIDAnnotation] = r.experiment, r.experimentID
	}
	return meta
}

// selector picks exactly one revision's pods. It depends on nothing that a user can change.
func (p *pass) selector(r *revision) map[string]string {
	return map[string]string{v1alpha1.RolloutLabel: LabelValue(p.Rollout.Name), v1alpha1.HashLabel: r.hash}
}
