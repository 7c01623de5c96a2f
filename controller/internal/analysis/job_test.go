package analysis

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
)

func TestAJobsPodsAreReadInPages(t *testing.T) {
	stuck := corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
		State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: "no such image"}},
	}}}}
	s := server(t, withJSONType(func(w http.ResponseWriter, r *http.Request) {
		if limit := r.FormValue("limit"); limit != "50" {
			t.Errorf("pods are listed with the limit %q", limit)
		}
		page := corev1.PodList{ListMeta: metav1.ListMeta{Continue: "next"}, Items: []corev1.Pod{{}}}
		if r.FormValue("continue") == "next" {
			page = corev1.PodList{Items: []corev1.Pod{stuck}}
		}
		_ = json.NewEncoder(w).Encode(page)
	}))
	p, err := newProviders(&rest.Config{Host: s.URL}, outbound.Options{}, Shared{})
	if err != nil {
		t.Fatal(err)
	}
	if got := p.whyStuck(t.Context(), &batchv1.Job{}); got != "ImagePullBackOff: no such image" {
		t.Errorf("got %q", got)
	}
}

func TestAJobWithoutADeadlineIsWaitedForAnHour(t *testing.T) {
	for _, test := range []struct {
		age      time.Duration
		deadline *int64
		givesUp  bool
	}{{59 * time.Minute, nil, false}, {61 * time.Minute, nil, true}, {61 * time.Minute, new(int64(7200)), false}} {
		job := &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(time.Now().Add(-test.age))},
			Spec:       batchv1.JobSpec{ActiveDeadlineSeconds: test.deadline}, Status: batchv1.JobStatus{Ready: new(int32(1))},
		}
		if reason := (&providers{}).whyGiveUp(t.Context(), job); (reason != "") != test.givesUp {
			t.Errorf("%+v: got %q", test, reason)
		}
	}
}
