package core

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// EarlierNumbersAnnotation keeps the numbers that a revision had before it was rolled back to.
const EarlierNumbersAnnotation = "ballast.dev/earlier-revisions"

// revision is one version of the application: a ReplicaSet and its own Service.
type revision struct {
	name, hash     string
	number         int64
	earlierNumbers []string
	version        string
	// experiment and experimentID are set for a temporary revision.
	experiment, experimentID string
	sourceJSON               string
	decoded                  *v1alpha1.RevisionSource

	// What there is. Any child may be missing.
	replicaSet *appsv1.ReplicaSet
	service    *corev1.Service
	autoscaler *autoscalingv2.HorizontalPodAutoscaler
	pods       []*corev1.Pod
	recorded   v1alpha1.RevisionTraffic
	replicas   int32 // asked of the ReplicaSet
	serving    int32 // pods that a router can reach
	ready      int32 // of those, the ones that are available and staying
	weight     traffic.Weight
	via        string // the Service through which it gets that weight

	wish wish

	// What there is to be after this pass.
	next           traffic.Weight
	size           int32
	drain          *v1alpha1.Drain
	keepService    bool
	prescaling     *prescaling
	noTrafficSince *metav1.MicroTime
}

// source returns what the revision was made from, or nil if that record has been damaged.
func (r *revision) source() *v1alpha1.RevisionSource {
	if r.decoded == nil {
		var source v1alpha1.RevisionSource
		if json.Unmarshal([]byte(r.sourceJSON), &source) == nil {
			r.decoded = &source
		}
	}
	return r.decoded
}

// settled reports whether the ReplicaSet's counts are about its current spec.
func (r *revision) settled() bool {
	return r.replicaSet != nil && r.replicaSet.Status.ObservedGeneration >= r.replicaSet.Generation
}

// findRevisions groups the children by revision. The ReplicaSet and the Service both carry the
// revision's source, so either can be made again from the other.
func (p *pass) findRevisions() {
	for _, replicaSet := range p.ReplicaSets {
		r := p.revisionOf(replicaSet)
		r.replicaSet, r.replicas = replicaSet, ptr.Deref(replicaSet.Spec.Replicas, 1)
	}
	for _, service := range p.Services {
		p.revisionOf(service).service = service
	}
	for _, autoscaler := range p.Autoscalers {
		p.revisionOf(autoscaler).autoscaler = autoscaler
	}
	for _, pod := range p.Pods {
		if r := p.byHash(pod.Labels[v1alpha1.HashLabel]); r != nil {
			r.pods = append(r.pods, pod)
		}
	}
	for _, recorded := range p.stored.Traffic {
		if r := p.byHash(recorded.PodTemplateHash); r != nil {
			r.recorded = recorded
		}
	}
	for _, r := range p.revisions {
		p.countPods(r)
	}
	p.sortRevisions()
}

func (p *pass) revisionOf(child metav1.Object) *revision {
	name := child.GetName()
	hash := name[strings.LastIndexByte(name, '-')+1:]
	r := p.byHash(hash)
	if r == nil {
		r = &revision{name: name, hash: hash}
		p.revisions = append(p.revisions, r)
	}
	if labels, annotations := child.GetLabels(), child.GetAnnotations(); r.sourceJSON == "" {
		r.sourceJSON = annotations[v1alpha1.SourceAnnotation]
		r.number, _ = strconv.ParseInt(annotations[v1alpha1.RevisionAnnotation], 10, 64)
		r.earlierNumbers = strings.Fields(annotations[EarlierNumbersAnnotation])
		r.version = labels[v1alpha1.VersionLabel]
		r.experiment, r.experimentID = labels[v1alpha1.ExperimentLabel], annotations[experimentIDAnnotation]
	}
	return r
}

func (p *pass) countPods(r *revision) {
	if r.replicaSet == nil {
		return
	}
	r.serving = r.replicaSet.Status.ReadyReplicas
	if p.routesToServices() {
		r.serving = 0
		if r.service != nil {
			r.serving = int32(len(p.Endpoints[r.name]))
		}
	}
	r.ready = min(r.serving, r.replicaSet.Status.AvailableReplicas, r.replicas)
	if p.restartPending() { // the counts above take a moment to show an eviction
		_, available := p.countRunning(r)
		r.ready = min(r.ready, available)
	}
}

func (p *pass) routesToServices() bool {
	return p.strategy.routing == byOwnServices || p.strategy.routing == byFixedNames
}

func (p *pass) sortRevisions() {
	slices.SortFunc(p.revisions, func(a, b *revision) int {
		return cmp.Or(cmp.Compare(a.experimentID, b.experimentID), cmp.Compare(a.number, b.number), cmp.Compare(a.hash, b.hash))
	})
}

func (p *pass) byHash(hash string) *revision {
	return p.find(func(r *revision) bool { return r.hash == hash })
}

// find returns the newest revision that matches, or nil.
func (p *pass) find(matches func(*revision) bool) *revision {
	for _, r := range slices.Backward(p.revisions) {
		if matches(r) {
			return r
		}
	}
	return nil
}

// findLatest picks the revision to release, making a new one if no revision has this source.
// It returns false if there is neither a source nor a revision.
func (p *pass) findLatest(source *v1alpha1.RevisionSource) bool {
	if p.latest = p.byHash(p.stored.CurrentPodHash); source == nil || (p.latest != nil && p.held()) {
		return p.latest != nil
	}
	// Text is compared first only because it is quick. Another version of Ballast may encode differently.
	encoded := encode(source)
	if p.latest == nil || p.latest.sourceJSON != encoded {
		p.latest = p.find(func(r *revision) bool {
			return r.experimentID == "" && (r.sourceJSON == encoded || equality.Semantic.DeepEqual(r.source(), source))
		})
	}
	if p.latest == nil {
		p.latest = p.addRevision(source, revisionHash(encoded, p.status.CollisionCount))
		for p.latest == nil {
			p.status.CollisionCount++
			p.latest = p.addRevision(source, revisionHash(encoded, p.status.CollisionCount))
		}
	}
	p.latest.decoded = source
	p.numberLatest()
	return true
}

// addRevision returns nil if the hash is taken.
func (p *pass) addRevision(source *v1alpha1.RevisionSource, hash string) *revision {
	name := ChildName(p.Rollout.Name, hash)
	if p.byHash(hash) != nil || slices.Contains(p.TakenNames, name) {
		return nil
	}
	r := &revision{name: name, hash: hash, sourceJSON: encode(source), decoded: source, version: source.Template.Labels[v1alpha1.VersionLabel]}
	p.revisions = append(p.revisions, r)
	return r
}

// numberLatest gives the latest revision the highest number. An old revision keeps its number until
// status names it, because the rollback window is judged by that number.
func (p *pass) numberLatest() {
	var highest int64
	for _, r := range p.revisions {
		if r != p.latest {
			highest = max(highest, r.number)
		}
	}
	r := p.latest
	if r.number > highest || (r.number > 0 && p.stored.CurrentPodHash != r.hash) {
		return
	}
	if r.number > 0 {
		const keep = 10
		r.earlierNumbers = append(r.earlierNumbers[max(0, len(r.earlierNumbers)-keep+1):], strconv.FormatInt(r.number, 10))
	}
	r.number = highest + 1
	p.sortRevisions()
}

// source returns what the spec asks to run, or nil if that cannot be used.
func (p *pass) source() *v1alpha1.RevisionSource {
	template := p.spec.Template
	if p.spec.WorkloadRef != nil {
		if p.workload = p.readWorkload(); p.workload == nil {
			return nil
		}
		template = p.workload.template
	}
	if template == nil {
		return nil
	}
	source := &v1alpha1.RevisionSource{Template: *template}
	for _, resource := range p.spec.ConfigurationResources {
		if resource.ConfigMap != nil {
			source.ConfigMaps = append(source.ConfigMaps, *resource.ConfigMap)
		}
	}
	return source
}
