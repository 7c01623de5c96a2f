package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	skipperPoll    = 250 * time.Millisecond
	skipperTimeout = 10 * time.Second
	supportPort    = 9911
	// dropPatience is a few of Skipper's polls. A route that is missing for longer has been dropped.
	dropPatience = 10 * time.Second
)

// skippers confirms plans. One read of each Skipper serves all Rollouts, and none is made while none waits.
type skippers struct {
	addresses func(context.Context) ([]string, error)
	wake      func(types.NamespacedName)
	client    *http.Client
	asked     chan struct{}

	mu      sync.Mutex
	waiting map[types.NamespacedName]*awaited
}

type awaited struct {
	plan    *traffic.Plan
	since   time.Time
	check   func(*skipper.Table) error
	verdict verdict
}

// verdict is what the Skippers last showed of a plan. It is zero until they have been read.
type verdict struct {
	// confirmed is the plan, if every Skipper serves it.
	confirmed *traffic.Plan
	// pending says what is still awaited, and dropped which route a Skipper must have refused.
	pending, dropped string
}

func (a *awaited) judge(problem error, readAt time.Time) verdict {
	switch {
	case problem == nil:
		return verdict{confirmed: a.plan}
	case !errors.Is(problem, skipper.ErrMissing):
		return verdict{pending: problem.Error()}
	case readAt.Sub(a.since) < dropPatience:
		return verdict{pending: problem.Error() + " yet"}
	}
	return verdict{dropped: fmt.Sprintf("%s after %s, so requests may be failing: check the filters, predicates and class, and Skipper's log", problem, dropPatience)}
}

func newSkippers(addresses func(context.Context) ([]string, error), wake func(types.NamespacedName)) *skippers {
	return &skippers{
		addresses: addresses, wake: wake, asked: make(chan struct{}, 1), waiting: map[types.NamespacedName]*awaited{},
		client: &http.Client{Transport: &http.Transport{IdleConnTimeout: time.Minute}, Timeout: skipperTimeout},
	}
}

// await asks for a plan, which has been written, to be confirmed by reads that begin after now.
func (s *skippers) await(key types.NamespacedName, plan *traffic.Plan, check func(*skipper.Table) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.waiting[key]; a != nil && reflect.DeepEqual(a.plan, plan) {
		a.check = check
		return
	}
	s.waiting[key] = &awaited{plan: plan, since: time.Now(), check: check}
	select {
	case s.asked <- struct{}{}:
	default:
	}
}

func (s *skippers) forget(key types.NamespacedName) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiting, key)
	}
}

func (s *skippers) verdict(key types.NamespacedName) verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.waiting[key]; a != nil {
		return a.verdict
	}
	return verdict{}
}

func (s *skippers) run(ctx context.Context) {
	for {
		var again <-chan time.Time
		asked := s.asked
		if began := time.Now(); s.check(ctx) {
			// Large tables are read less often, so that reading takes at most half the time.
			again, asked = time.After(min(max(skipperPoll, time.Since(began)), 2*time.Second)), nil
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
		case <-asked:
		}
	}
}

// check reads every Skipper if any plan is unconfirmed, and reports whether it did.
func (s *skippers) check(ctx context.Context) bool {
	s.mu.Lock()
	open := maps.Clone(s.waiting)
	maps.DeleteFunc(open, func(_ types.NamespacedName, a *awaited) bool { return a.verdict.confirmed != nil })
	s.mu.Unlock()
	if len(open) == 0 {
		return false
	}

	readAt := time.Now()
	addresses, tables, err := s.readAll(ctx)
	for key, a := range open {
		s.mu.Lock()
		check := a.check
		s.mu.Unlock()
		problem := err
		for i := 0; problem == nil && i < len(tables); i++ {
			if problem = check(tables[i]); problem != nil {
				problem = fmt.Errorf("Skipper %s %w", addresses[i], problem) //nolint:staticcheck // a name
			}
		}
		latest := a.judge(problem, readAt)
		s.mu.Lock()
		news := latest != a.verdict
		a.verdict = latest
		s.mu.Unlock()
		if news {
			s.wake(key)
		}
	}
	return true
}

func (s *skippers) readAll(ctx context.Context) ([]string, []*skipper.Table, error) {
	addresses, err := s.addresses(ctx)
	if err != nil {
		return nil, nil, err
	}
	tables, errs := make([]*skipper.Table, len(addresses)), make([]error, len(addresses))
	var reads sync.WaitGroup
	for i, address := range addresses {
		reads.Go(func() { tables[i], errs[i] = skipper.Fetch(ctx, s.client, address) })
	}
	reads.Wait()
	for i, err := range errs {
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the routes of Skipper %s: %w", addresses[i], outbound.Cause(err))
		}
	}
	return addresses, tables, nil
}

// skipperAddresses lists the support listeners, in a fixed order.
func (c *controller) skipperAddresses(ctx context.Context) ([]string, error) {
	service := c.SkipperService
	if service.Name == "" {
		return c.SkipperURLs, nil
	}
	objects, err := c.cluster.Selected(ctx, endpointSliceKind, service.Namespace, labels.Set{discoveryv1.LabelServiceName: service.Name})
	if err != nil {
		return nil, fmt.Errorf("cannot find the pods of --skipper-service %s: %w", service, err)
	}
	pods := supportListeners(kube.Typed[*discoveryv1.EndpointSlice](objects))
	if len(pods) == 0 {
		return nil, fmt.Errorf("--skipper-service %s has no ready pod", service)
	}
	return append(pods, c.SkipperURLs...), nil
}

// supportListeners lists the pods that serve, terminating ones included, at the port named support or else Skipper's default.
func supportListeners(endpointSlices []*discoveryv1.EndpointSlice) []string {
	var addresses []string
	family := discoveryv1.AddressTypeIPv6
	if slices.ContainsFunc(endpointSlices, func(s *discoveryv1.EndpointSlice) bool { return s.AddressType == discoveryv1.AddressTypeIPv4 }) {
		family = discoveryv1.AddressTypeIPv4 // a dual-stack pod is asked once
	}
	for _, slice := range endpointSlices {
		port := int32(supportPort)
		for _, named := range slice.Ports {
			if ptr.Deref(named.Name, "") == "support" {
				port = ptr.Deref(named.Port, port)
			}
		}
		for _, endpoint := range slice.Endpoints {
			if conditions := endpoint.Conditions; slice.AddressType == family && ptr.Deref(conditions.Serving, ptr.Deref(conditions.Ready, true)) {
				addresses = append(addresses, "http://"+net.JoinHostPort(endpoint.Addresses[0], strconv.Itoa(int(port))))
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
