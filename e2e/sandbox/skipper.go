package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TrafficAlgorithm is how a Skipper turns weights into routes.
type TrafficAlgorithm string

// Skipper's two algorithms.
const (
	TrafficPredicate        TrafficAlgorithm = "traffic-predicate"
	TrafficSegmentPredicate TrafficAlgorithm = "traffic-segment-predicate"
)

// SkipperOptions default to what a Skipper in production has.
type SkipperOptions struct {
	// Algorithm is TrafficPredicate by default.
	Algorithm TrafficAlgorithm
	// PollInterval is 3 s by default.
	PollInterval time.Duration
	// Routesrv puts a real routesrv between the Skipper and the cluster. It polls as often, gets Flags too, and ends with the context of StartSkipper.
	Routesrv bool
	// OtherRoutes is how many routes of others it has beside the cluster's. OtherRoute says how to reach them.
	OtherRoutes int
	// Flags come last, so they can override the sandbox's.
	Flags []string
}

// Skipper is a real Skipper that serves the sandbox's Ingresses and RouteGroups.
type Skipper struct {
	// URL takes the traffic.
	URL string
	// SupportURL serves /routes and /metrics.
	SupportURL string
	// API is this Skipper's view of the cluster.
	API *RouterProxy

	process        *Process
	supportAddress string
}

// StartSkipper returns a Skipper that has loaded its first routes.
func (s *Sandbox) StartSkipper(ctx context.Context, options SkipperOptions) (*Skipper, error) {
	api, err := s.StartRouterProxy()
	if err != nil {
		return nil, err
	}
	poll := fmt.Sprint("-source-poll-timeout=", cmp.Or(options.PollInterval, 3*time.Second).Milliseconds())
	source := []string{
		"-kubernetes",
		"-kubernetes-url=" + api.URL,
		"-enable-kubernetes-endpointslices",
		"-kubernetes-https-redirect=false",
		"-kubernetes-backend-traffic-algorithm=" + string(cmp.Or(options.Algorithm, TrafficPredicate)),
	}
	if options.Routesrv {
		routesrv, address, _, err := s.runRouter("routesrv", slices.Concat(source, []string{poll}, options.Flags))
		if err != nil {
			return nil, err
		}
		if err := routesrv.WaitHTTP(ctx, "http://"+address+"/routes"); err != nil {
			return nil, err
		}
		source = []string{"-routes-urls=http://" + address + "/routes"}
		context.AfterFunc(ctx, routesrv.Kill)
	}
	if options.OtherRoutes > 0 {
		file, err := s.writeOtherRoutes(options.OtherRoutes)
		if err != nil {
			return nil, err
		}
		source = append(source, "-routes-file="+file)
	}
	process, address, support, err := s.runRouter("skipper", slices.Concat(source, []string{
		poll,
		"-wait-first-route-load",
		"-metrics-flavour=prometheus",
		"-serve-route-metrics",
		"-access-log-disabled",
	}, options.Flags))
	if err != nil {
		return nil, err
	}
	skipper := &Skipper{URL: "http://" + address, SupportURL: "http://" + support, API: api, process: process, supportAddress: support}
	return skipper, skipper.waitUntilServing(ctx)
}

// runRouter starts Skipper or routesrv, and returns the addresses of its two listeners.
func (s *Sandbox) runRouter(program string, flags []string) (process *Process, address, support string, err error) {
	if address, err = s.FreeAddress(); err != nil {
		return nil, "", "", err
	}
	if support, err = s.FreeAddress(); err != nil {
		return nil, "", "", err
	}
	process, err = s.runProgram(program, append([]string{"-address=" + address, "-support-listener=" + support, "-wait-for-healthcheck-interval=0s"}, flags...)...)
	return process, address, support, err
}

// Stop kills the Skipper.
func (s *Skipper) Stop() { s.process.Kill() }

// Restart kills the Skipper if it is running, and returns once it serves again at the same addresses.
func (s *Skipper) Restart(ctx context.Context) error {
	if err := s.process.Restart(); err != nil {
		return err
	}
	return s.waitUntilServing(ctx)
}

// Log returns all that the Skipper has printed, which includes each change to its routes.
func (s *Skipper) Log() string { return s.process.Log() }

func (s *Skipper) waitUntilServing(ctx context.Context) error {
	if err := s.process.WaitHTTP(ctx, s.URL+"/kube-system/healthz"); err != nil {
		return err
	}
	return s.process.WaitHTTP(ctx, s.SupportURL+"/routes")
}

// CreateSkipperService makes a Service whose port "support" (9911) leads to the Skippers' support listeners.
// A client that dials its endpoints must read them through a FaultProxy, which translates the addresses.
func (s *Sandbox) CreateSkipperService(ctx context.Context, namespace, name string, skippers ...*Skipper) error {
	const portName = "support"
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: portName, Port: 9911}}},
	}
	if _, err := s.Client.CoreV1().Services(namespace).Create(ctx, service, metav1.CreateOptions{}); err != nil {
		return err
	}
	for _, skipper := range skippers {
		address, err := netip.ParseAddrPort(skipper.supportAddress)
		if err != nil {
			return err
		}
		slice := &discoveryv1.EndpointSlice{
			ObjectMeta:  metav1.ObjectMeta{GenerateName: name + "-", Labels: map[string]string{discoveryv1.LabelServiceName: name}},
			AddressType: discoveryv1.AddressTypeIPv4,
			Ports:       []discoveryv1.EndpointPort{{Name: new(portName), Port: new(int32(address.Port()))}},
			Endpoints: []discoveryv1.Endpoint{{
				Addresses:  []string{s.network.toRecorded(address.Addr().String())},
				Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
			}},
		}
		if _, err := s.Client.DiscoveryV1().EndpointSlices(namespace).Create(ctx, slice, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
