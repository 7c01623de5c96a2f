package compat

import (
	"fmt"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// podSet holds pods by their UID.
type podSet map[types.UID]*corev1.Pod

// podWatch knows the pods and ReplicaSets that a namespace had before the upgrade, and every pod since.
type podWatch struct {
	cluster
	namespace         string
	podsBefore        podSet
	replicaSetsBefore sets.Set[string]

	mu   sync.Mutex
	seen podSet
}

// watchPods begins once the namespace has the pods of both versions that a status asks for.
func (c cluster) watchPods(namespace string, status v1alpha1.RolloutStatus) *podWatch {
	w := &podWatch{cluster: c, namespace: namespace}
	v1, v2 := revision(status, "v1").Replicas, revision(status, "v2").Replicas
	if v1 == 0 || v2 == 0 {
		c.Fatalf("%s is not in mid-release: v1 has %d pods and v2 has %d", namespace, v1, v2)
	}
	asked := int(v1 + v2)
	c.eventually(func() error {
		if w.podsBefore = w.living(); len(w.podsBefore) != asked {
			return fmt.Errorf("%s has %d pods, not %d", namespace, len(w.podsBefore), asked)
		}
		return nil
	})
	w.seen, w.replicaSetsBefore = maps.Clone(w.podsBefore), w.replicaSets()

	informer := coreinformers.NewPodInformer(c.Client, namespace, 0, nil)
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: func(object any) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if pod := object.(*corev1.Pod); pod.DeletionTimestamp == nil {
			w.seen[pod.UID] = pod
		}
	}})
	must(c.T, err)
	go informer.RunWithContext(c.Context())
	return w
}

func (w *podWatch) list() []corev1.Pod {
	list, err := w.Client.CoreV1().Pods(w.namespace).List(w.Context(), metav1.ListOptions{})
	must(w.T, err)
	return list.Items
}

func (w *podWatch) living() podSet {
	pods := podSet{}
	for _, pod := range w.list() {
		if pod.DeletionTimestamp == nil {
			pods[pod.UID] = &pod
		}
	}
	return pods
}

func (w *podWatch) replicaSets() sets.Set[string] {
	list, err := w.Client.AppsV1().ReplicaSets(w.namespace).List(w.Context(), metav1.ListOptions{})
	must(w.T, err)
	names := sets.Set[string]{}
	for _, set := range list.Items {
		names.Insert(fmt.Sprintf("%s (%s)", set.Name, set.UID))
	}
	return names
}

func (w *podWatch) expectUntouched() {
	w.Helper()
	if before, now := sets.KeySet(w.podsBefore), sets.KeySet(w.living()); !before.Equal(now) {
		w.Errorf("%s: the upgrade alone took %d pods and made %d", w.namespace, len(before.Difference(now)), len(now.Difference(before)))
	}
}

// waitUntilOnly also waits for pods that are being deleted, since their end is what could drop a request.
func (w *podWatch) waitUntilOnly(version string) {
	w.Helper()
	w.eventually(func() error {
		for _, pod := range w.list() {
			if pod.Labels[v1alpha1.VersionLabel] != version {
				return fmt.Errorf("%s still has the pod %s", w.namespace, pod.Name)
			}
		}
		return nil
	})
}

// expectNoRestart demands that the arriving version has only gained pods, and the other has only lost them.
func (w *podWatch) expectNoRestart(arriving string) {
	w.Helper()
	if added := w.replicaSets().Difference(w.replicaSetsBefore); len(added) > 0 {
		w.Errorf("%s has new ReplicaSets: %v", w.namespace, sets.List(added))
	}
	living := w.living()
	w.mu.Lock()
	defer w.mu.Unlock()
	for uid, pod := range w.seen {
		switch version := pod.Labels[v1alpha1.VersionLabel]; {
		case version == arriving && living[uid] == nil:
			w.Errorf("%s has lost the pod %s of %s", w.namespace, pod.Name, version)
		case version != arriving && w.podsBefore[uid] == nil:
			w.Errorf("%s has made the pod %s of %s", w.namespace, pod.Name, version)
		}
	}
}
