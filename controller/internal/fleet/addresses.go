package fleet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
)

const (
	supportPort     = 9911
	supportPortName = "support"
)

// addresses lists the URLs of one fleet's support listeners. A Service without any is an error.
func (f *Fleet) addresses(ctx context.Context, class string) (addresses []string, err error) {
	if f.Empty() {
		return nil, errors.New("the controller knows no Skipper: start it with --skipper-url or --skipper-service")
	}
	for _, source := range f.sources[class] {
		if source.URL != "" {
			addresses = append(addresses, source.URL)
			continue
		}
		endpointSlices, err := f.config.EndpointSlices(ctx, source.Service)
		if err != nil {
			return nil, fmt.Errorf("cannot find the pods of --skipper-service %s: %w", source.Service, err)
		}
		pods := supportListeners(endpointSlices)
		if len(pods) == 0 {
			return nil, fmt.Errorf("--skipper-service %s has no ready pod", source.Service)
		}
		addresses = append(addresses, pods...)
	}
	return addresses, nil
}

// supportListeners lists the pods that serve, terminating ones included.
func supportListeners(endpointSlices []*discoveryv1.EndpointSlice) []string {
	var addresses []string
	family := discoveryv1.AddressTypeIPv6
	if slices.ContainsFunc(endpointSlices, func(s *discoveryv1.EndpointSlice) bool { return s.AddressType == discoveryv1.AddressTypeIPv4 }) {
		family = discoveryv1.AddressTypeIPv4 // a dual-stack pod is asked once
	}
	for _, slice := range endpointSlices {
		for _, endpoint := range slice.Endpoints {
			if conditions := endpoint.Conditions; slice.AddressType == family && ptr.Deref(conditions.Serving, ptr.Deref(conditions.Ready, true)) {
				addresses = append(addresses, "http://"+net.JoinHostPort(endpoint.Addresses[0], strconv.Itoa(int(supportPortOf(slice)))))
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// supportPortOf returns the port named support, or else Skipper's default.
func supportPortOf(slice *discoveryv1.EndpointSlice) int32 {
	for _, named := range slice.Ports {
		if ptr.Deref(named.Name, "") == supportPortName {
			return ptr.Deref(named.Port, supportPort)
		}
	}
	return supportPort
}
