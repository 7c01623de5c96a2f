package sandbox_test

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// routerSeesOnePoll adds a Service and an EndpointSlice before each poll, so a poll must show as many of one as of the other.
func routerSeesOnePoll(f *fixture) {
	proxy, err := f.StartRouterProxy()
	f.must(err)
	router, err := kubernetes.NewForConfig(&rest.Config{Host: proxy.URL, QPS: -1})
	f.must(err)

	made := 0
	poll := func(midway func()) (seen int) {
		f.Helper()
		made++
		name := metav1.ObjectMeta{Name: fmt.Sprint("s", made)}
		_, err := f.Client.CoreV1().Services(f.namespace).Create(f.ctx,
			&corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}, metav1.CreateOptions{})
		f.must(err)
		_, err = f.Client.DiscoveryV1().EndpointSlices(f.namespace).Create(f.ctx,
			&discoveryv1.EndpointSlice{ObjectMeta: name, AddressType: discoveryv1.AddressTypeIPv4}, metav1.CreateOptions{})
		f.must(err)

		services, err := router.CoreV1().Services(f.namespace).List(f.ctx, metav1.ListOptions{})
		f.must(err)
		midway()
		slices, err := router.DiscoveryV1().EndpointSlices(f.namespace).List(f.ctx, metav1.ListOptions{})
		f.must(err)
		if len(services.Items) != len(slices.Items) {
			f.Errorf("poll %d shows %d Services but %d EndpointSlices", made, len(services.Items), len(slices.Items))
		}
		return len(services.Items)
	}
	expect := func(want int, midway func()) {
		f.Helper()
		if seen := poll(midway); seen != want {
			f.Errorf("poll %d shows poll %d, not %d", made, seen, want)
		}
	}
	nothing := func() {}

	expect(1, nothing)
	expect(2, func() { proxy.SetLag(time.Hour) })
	expect(2, func() { proxy.SetLag(0) })
	expect(4, nothing)
	proxy.Freeze()
	expect(4, proxy.Thaw)

	// A slow poll's first list comes of age well before its second.
	const lag = 500 * time.Millisecond
	proxy.SetLag(lag)
	poll(func() { time.Sleep(lag / 2) })
	slow := made
	f.eventually(func(context.Context) error {
		if seen := poll(nothing); seen <= slow {
			return fmt.Errorf("poll %d still shows poll %d", made, seen)
		}
		return nil
	})
}
