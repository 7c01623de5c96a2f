package e2e

import (
	"math"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// latestStatus costs no request, and may lag a little.
func (r *rollout) latestStatus() v1alpha1.RolloutStatus {
	r.recorder.mu.Lock()
	defer r.recorder.mu.Unlock()
	for _, c := range slices.Backward(r.recorder.changes) {
		if object, ok := c.object.(*v1alpha1.Rollout); ok && object.Name == r.name {
			return object.Status
		}
	}
	return v1alpha1.RolloutStatus{}
}

// expectNever fails if the Rollout has ever had a status that matches.
func (r *rollout) expectNever(what string, matches func(v1alpha1.RolloutStatus) bool) {
	r.Helper()
	statuses := r.statuses()
	if i := slices.IndexFunc(statuses, matches); i >= 0 {
		r.Errorf("%s has had %s: %s", r.name, what, summary(statuses[i]))
	}
}

// largestSize returns the most pods that a version's ReplicaSet has ever asked for.
func (r *rollout) largestSize(version string) (largest int32) {
	r.Helper()
	name := r.replicaSet(version).Name
	for _, c := range r.changes() {
		if set, ok := c.object.(*appsv1.ReplicaSet); ok && set.Name == name {
			largest = max(largest, *set.Spec.Replicas)
		}
	}
	return largest
}

// expectDrainDelay checks that a version has shrunk, each time well after the route write that allowed it.
func (r *rollout) expectDrainDelay(version string, delay time.Duration) {
	r.Helper()
	const jitter = time.Second // between two watches
	name, total := r.replicaSet(version).Name, float64(*r.get().Spec.Replicas)
	var size, needed int32
	neededUntil, shrunk := map[int32]time.Time{}, false
	for _, c := range r.changes() {
		if set, ok := c.object.(*appsv1.ReplicaSet); ok && set.Name == name {
			if waited := c.seen.Sub(neededUntil[*set.Spec.Replicas+1]); *set.Spec.Replicas < size && waited < delay-jitter {
				r.Errorf("%s shrank to %d pods only %s after its weight allowed it", version, *set.Spec.Replicas, waited)
			}
			shrunk, size = shrunk || *set.Spec.Replicas < size, *set.Spec.Replicas
		} else if weights := routeOf(c.object).weights; len(weights) > 0 && c.object.GetName() == r.name {
			for pod := range needed {
				neededUntil[pod+1] = c.seen
			}
			needed = int32(math.Ceil(total * weights[name] / 100))
		}
	}
	if !shrunk {
		r.Errorf("%s never shrank", version)
	}
}

// expectPods checks, from now until the test ends, that there are at most so many pods, terminating
// ones included, and that at least so many of each version are serving. The version "" stands for any.
func (r *rollout) expectPods(atMost int, serving sizes) (stop func()) {
	r.Helper()
	client, options := r.Client.CoreV1().Pods(r.namespace), r.children()
	list, err := client.List(r.ctx, options)
	r.must(err)
	pods := map[string]*corev1.Pod{}
	for _, pod := range list.Items {
		pods[pod.Name] = &pod
	}
	watcher, err := client.Watch(r.ctx, metav1.ListOptions{LabelSelector: options.LabelSelector, ResourceVersion: list.ResourceVersion})
	r.must(err)

	var watching sync.WaitGroup
	watching.Go(func() {
		for event := range watcher.ResultChan() {
			pod, ok := event.Object.(*corev1.Pod)
			if !ok {
				return
			}
			// The kubelet ends a stopped pod with a grace period of 0. The API server stores that, and deletes it a moment later.
			if pods[pod.Name] = pod; event.Type == watch.Deleted || ptr.Equal(pod.DeletionGracePeriodSeconds, ptr.To[int64](0)) {
				delete(pods, pod.Name)
			}
			if err := checkPods(pods, atMost, serving); err != nil {
				r.Errorf("%s: %v", time.Now().Format("15:04:05.000"), err)
				return
			}
		}
	})
	stop = func() { watcher.Stop(); watching.Wait() }
	r.Cleanup(stop)
	return stop
}

func checkPods(pods map[string]*corev1.Pod, atMost int, want sizes) error {
	serving := sizes{}
	for _, pod := range pods {
		if sandbox.IsServing(pod) {
			serving[""]++
			serving[pod.Labels[v1alpha1.VersionLabel]]++
		}
	}
	fits := len(pods) <= atMost
	for version, least := range want {
		fits = fits && serving[version] >= least
	}
	return unless(fits, "want at most %d pods with %v serving, but there are %d with %v", atMost, want, len(pods), serving)
}

func podNames(pods []corev1.Pod) []string {
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Name)
	}
	return names
}
