package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"
)

// No address here is dialled or looked up.
func TestListenersAreAllThatLeadsToASupportListener(t *testing.T) {
	var cluster struct {
		Service *corev1.Service
		Slices  []*discoveryv1.EndpointSlice
	}
	if err := yaml.UnmarshalStrict([]byte(`
service:
  spec:
    clusterIPs: [192.0.2.100, "2001:db8::100"]
    externalIPs: [192.0.2.101]
    ports:
    - {name: http, port: 80, targetPort: 9999, nodePort: 30080}
    - {name: support, port: 7000, targetPort: 7001, nodePort: 30700}
    - {name: metrics, port: 7002, targetPort: by-name}
    - {name: default, port: 7003, targetPort: 9911}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.102}, {hostname: balancer.test}]}}
slices:
- addressType: IPv4
  ports: [{name: http, port: 9999}, {name: support, port: 7001}, {name: metrics, port: 7001}]
  endpoints:
  - {addresses: [192.0.2.1], conditions: {ready: true}}
  - {addresses: [192.0.2.2], conditions: {ready: false, serving: false}}
  - {addresses: [192.0.2.3], conditions: {ready: false, serving: false, terminating: true}}
- {addressType: IPv6, ports: [{name: support, port: 7001}], endpoints: [{addresses: ["2001:db8::1"]}]}`), &cluster); err != nil {
		t.Fatal(err)
	}
	var unreadable error
	fleet := New(Config{
		Sources: []Source{{Class: "public", Service: skipperService}, {URL: "http://192.0.2.7:7001"}, {Class: "internal", URL: "https://[2001:db8::7]/"}},
		GetService: func(context.Context, types.NamespacedName) (*corev1.Service, error) {
			return cluster.Service, unreadable
		},
		EndpointSlices: func(context.Context, types.NamespacedName) ([]*discoveryv1.EndpointSlice, error) {
			return cluster.Slices, nil
		},
	})
	const ofTheService = "{false [192.0.2.100 2001:db8::100 192.0.2.101 192.0.2.102]}"
	for port, want := range map[uint16]string{
		7001: "{false [192.0.2.1 192.0.2.2 192.0.2.3 2001:db8::1 192.0.2.7]}",
		7000: ofTheService, 7002: ofTheService, 7003: ofTheService,
		443:   "{false [2001:db8::7]}",
		30700: "{true []}", 9911: "{true []}",
		80: "{false []}", 9999: "{false []}", 30080: "{false []}",
	} {
		got, err := fleet.ListenersOn(t.Context(), port)
		if shown := strings.ReplaceAll(fmt.Sprint(got), "::ffff:", ""); err != nil || shown != want {
			t.Errorf("port %d: got %s, %v, want %s", port, shown, err, want)
		}
	}

	unreadable = errors.New("the controller may not list services")
	if _, err := fleet.ListenersOn(t.Context(), 80); !errors.Is(err, unreadable) {
		t.Errorf("a Service that cannot be read gave %v", err)
	}
}
