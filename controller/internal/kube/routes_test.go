package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

func ingressOn(name, path string, hosts ...string) *networkingv1.Ingress {
	object := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name, UID: types.UID(name), Annotations: map[string]string{
		"zalando.org/skipper-filter": fmt.Sprintf("inlineContent(%q)", strings.Repeat("x", 1024)),
	}}}
	for _, host := range hosts {
		object.Spec.Rules = append(object.Spec.Rules, networkingv1.IngressRule{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{
			HTTP: &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{Path: path}}},
		}})
	}
	return object
}

// viewOfIngresses is on an API server that has some Ingresses and no RouteGroup CRD. With a namespace, it refuses to list others.
func viewOfIngresses(t *testing.T, count int, namespace string) (view *View, lists *atomic.Int32) {
	lists = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		query := request.URL.Query()
		if query.Has("watch") {
			<-request.Context().Done()
			return
		}
		switch lists.Add(1); {
		case namespace != "" && !strings.Contains(request.URL.Path, "/namespaces/"+namespace+"/"):
			w.WriteHeader(http.StatusForbidden)
		case strings.HasSuffix(request.URL.Path, "/routegroups"):
			w.WriteHeader(http.StatusNotFound)
		default:
			list := networkingv1.IngressList{TypeMeta: metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "IngressList"}, ListMeta: metav1.ListMeta{ResourceVersion: "1"}}
			from, _ := strconv.Atoi(query.Get("continue"))
			for i := from; i < min(count, from+500); i++ {
				list.Items = append(list.Items, *ingressOn(fmt.Sprint("app-", i), "/api", fmt.Sprintf("app-%d.example.org", i)))
			}
			if from+500 < count {
				list.Continue = strconv.Itoa(from + 500)
			}
			_ = json.NewEncoder(w).Encode(list)
		}
	}))
	t.Cleanup(server.Close)
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	cluster, err := NewCluster(ctx, &rest.Config{Host: server.URL, QPS: -1}, namespace)
	if err != nil {
		t.Fatal(err)
	}
	return cluster.NewReader(func() {}).View(ctx, nil, &v1alpha1.Rollout{}), lists
}

func TestManyRoutesTakeLittleMemory(t *testing.T) {
	const count = 20_000
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	view, _ := viewOfIngresses(t, count, "")
	before := heap()
	objects, _, err := view.RoutesOn([]string{"app-19999.example.org", "nobody.example.org"}, false)
	if err != nil || len(objects) != 1 || objects[0].Name != "app-19999" {
		t.Fatalf("got %v, %v", objects, err)
	}
	each := (heap() - before) / count
	if t.Logf("%d bytes for each", each); each > 1800 {
		t.Errorf("an Ingress takes %d bytes", each)
	}
	runtime.KeepAlive(view)
}

func TestRoutesAreListedOnceWhateverIsMissingOrForbidden(t *testing.T) {
	for namespace, want := range map[string]int32{"": 2, "team": 4} {
		view, lists := viewOfIngresses(t, 3, namespace)
		for range 3 {
			objects, everywhere, err := view.RoutesOn([]string{"app-1.example.org"}, false)
			if err != nil || len(objects) != 1 || everywhere != (namespace == "") {
				t.Fatalf("in %q: got %v, %t, %v", namespace, objects, everywhere, err)
			}
			view.DoneReading()
		}
		if lists.Load() != want {
			t.Errorf("in %q: %d lists, want %d", namespace, lists.Load(), want)
		}
	}
}

func TestARouteWakesThoseOnItsHostsWhenItsRankChanges(t *testing.T) {
	s := newStore(nil, func() {})
	var woken []string
	for _, host := range []string{"a", "b", allHosts} {
		reader := &Reader{wake: func() { woken = append(woken, host) }}
		reader.owner.Store(&types.NamespacedName{Namespace: "team", Name: "on-" + host})
		s.readers[types.NamespacedName{Name: host}] = []*Reader{reader}
	}
	ofRollout := ingressOn("on-a", "", "a", "b")
	ofRollout.Labels = map[string]string{v1alpha1.RolloutLabel: "on-a"}
	for i, step := range []struct {
		object *networkingv1.Ingress
		want   []string
	}{
		{ingressOn("x", "/api", "a"), []string{"a"}},
		{ingressOn("x", "/api", "a"), nil},
		{ingressOn("x", "/cart", "a"), []string{"a"}},
		{ingressOn("x", "/cart", "b"), []string{"a", "b"}},
		{ingressOn("y", "/cart", ""), []string{allHosts}},
		{ofRollout, []string{"b"}},
	} {
		woken, step.object.ResourceVersion = nil, strconv.Itoa(i+1)
		if err := s.Update((&Cluster{}).newRoute(ingress.Kind, step.object)); err != nil || !slices.Equal(woken, step.want) {
			t.Errorf("step %d wakes %q, want %q (%v)", i, woken, step.want, err)
		}
	}
	if on := s.group(types.NamespacedName{Name: "a"}); len(on) != 1 || on[0].GetName() != "on-a" {
		t.Errorf("the host a has %v", on)
	}
}
