package fleet

import (
	"context"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

var skipperService = types.NamespacedName{Namespace: "kube-system", Name: "skipper"}

func newFleet(urls ...string) *Fleet {
	var sources []Source
	for _, url := range urls {
		sources = append(sources, Source{URL: url})
	}
	return New(Config{Sources: sources, Log: slog.New(slog.DiscardHandler)})
}

// endpointSlicesOf makes a slice for each URL, since each has a port of its own.
func endpointSlicesOf(urls []string) []*discoveryv1.EndpointSlice {
	var endpointSlices []*discoveryv1.EndpointSlice
	for _, url := range urls {
		address := netip.MustParseAddrPort(strings.TrimPrefix(url, "http://"))
		endpointSlices = append(endpointSlices, &discoveryv1.EndpointSlice{
			AddressType: discoveryv1.AddressTypeIPv4,
			Ports:       []discoveryv1.EndpointPort{{Name: new("support"), Port: new(int32(address.Port()))}},
			Endpoints:   []discoveryv1.Endpoint{{Addresses: []string{address.Addr().String()}}},
		})
	}
	return endpointSlices
}

func runInBackground(t *testing.T, run func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { run(t.Context()) })
	t.Cleanup(running.Wait)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if wait.PollUntilContextTimeout(t.Context(), time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }) != nil {
		t.Fatalf("never saw that %s", what)
	}
}

func TestAddressesAreTheServicesPodsAndThenTheURLs(t *testing.T) {
	fleet := New(Config{
		Sources: []Source{{Service: skipperService}, {URL: "http://127.0.0.1:1"}},
		EndpointSlices: func(context.Context, types.NamespacedName) ([]*discoveryv1.EndpointSlice, error) {
			return endpointSlicesOf([]string{"http://127.0.0.1:3", "http://127.0.0.1:2", "http://127.0.0.1:3"}), nil
		},
	})
	got, err := fleet.addresses(t.Context(), "")
	if want := []string{"http://127.0.0.1:2", "http://127.0.0.1:3", "http://127.0.0.1:1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if _, err := newFleet().addresses(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "--skipper-url") {
		t.Errorf("an empty fleet should name the flags, got %v", err)
	}
}
