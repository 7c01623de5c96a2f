package node

import (
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	informers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"
)

// stops records when pods were told to stop. It takes the API server's time, which a late watch does
// not change, and which is rounded down to the second.
type stops struct {
	mu    sync.Mutex
	byPod map[string]time.Time
}

func watchStops(t *testing.T, c cluster, namespace string) *stops {
	s := &stops{byPod: map[string]time.Time{}}
	informer := informers.NewPodInformer(c.Client, namespace, 0, nil)
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, pod any) { s.record(pod.(*corev1.Pod)) }})
	must(t, err)
	go informer.RunWithContext(t.Context())
	if !cache.WaitForCacheSync(t.Context().Done(), informer.HasSynced) {
		t.Fatal("the pods were never listed")
	}
	return s
}

func (s *stops) record(pod *corev1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.byPod[pod.Name]; !known && pod.DeletionTimestamp != nil {
		s.byPod[pod.Name] = pod.DeletionTimestamp.Add(-time.Duration(*pod.DeletionGracePeriodSeconds) * time.Second)
	}
}

func (s *stops) of(pod string) (at time.Time, stopped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, stopped = s.byPod[pod]
	return at, stopped
}
