package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
)

// ListenersOn returns the addresses at which a port leads to a support listener, so that hooks and analyses stay away from them.
func (f *Fleet) ListenersOn(ctx context.Context, port uint16) (found outbound.Listeners, err error) {
	// A Skipper listens before any EndpointSlice has it, and nothing else is likely to use its default port.
	if port == supportPort {
		return outbound.Listeners{Anywhere: true}, nil
	}
	for _, source := range f.config.Sources {
		var more outbound.Listeners
		if source.URL != "" {
			more, err = listenersAt(ctx, source.URL, port)
		} else {
			more, err = f.listenersOf(ctx, source.Service, port)
		}
		if err != nil {
			return found, err
		}
		found.Anywhere, found.Addresses = found.Anywhere || more.Anywhere, append(found.Addresses, more.Addresses...)
	}
	return found, nil
}

func (f *Fleet) listenersOf(ctx context.Context, name types.NamespacedName, port uint16) (outbound.Listeners, error) {
	service, serviceErr := f.config.GetService(ctx, name)
	endpointSlices, slicesErr := f.config.EndpointSlices(ctx, name)
	if err := cmp.Or(serviceErr, slicesErr); err != nil {
		return outbound.Listeners{}, fmt.Errorf("--skipper-service %s: %w", name, err)
	}
	return listenersBehind(service, endpointSlices, int32(port)), nil
}

func listenersAt(ctx context.Context, text string, port uint16) (found outbound.Listeners, err error) {
	address, err := url.Parse(text)
	if err != nil {
		return found, err
	}
	if own, _ := strconv.Atoi(cmp.Or(address.Port(), defaultPorts[address.Scheme])); own != int(port) {
		return found, nil
	}
	found.Addresses, err = net.DefaultResolver.LookupNetIP(ctx, "ip", address.Hostname())
	if lookup, failed := errors.AsType[*net.DNSError](err); failed && lookup.IsNotFound {
		err = nil
	}
	return found, err
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// listenersBehind covers a Service's pods, ready or not and in both families, and the Service's own addresses. service may be nil.
func listenersBehind(service *corev1.Service, endpointSlices []*discoveryv1.EndpointSlice, port int32) (found outbound.Listeners) {
	var addresses []string
	// supportNames are those of the Service's ports that lead to a support listener.
	supportNames := []string{supportPortName}
	for _, slice := range endpointSlices {
		support := supportPortOf(slice)
		for _, target := range slice.Ports {
			if target.Name != nil && target.Port != nil && *target.Port == support {
				supportNames = append(supportNames, *target.Name)
			}
		}
		for _, endpoint := range slice.Endpoints {
			if support == port {
				addresses = append(addresses, endpoint.Addresses...)
			}
		}
	}
	if service != nil {
		for _, exposed := range service.Spec.Ports {
			if !slices.Contains(supportNames, exposed.Name) && exposed.TargetPort.IntVal != supportPort {
				continue
			}
			found.Anywhere = found.Anywhere || exposed.NodePort == port
			if exposed.Port == port {
				addresses = slices.Concat(addresses, service.Spec.ClusterIPs, service.Spec.ExternalIPs)
				for _, balancer := range service.Status.LoadBalancer.Ingress {
					addresses = append(addresses, balancer.IP)
				}
			}
		}
	}
	for _, text := range addresses {
		if address, err := netip.ParseAddr(text); err == nil { // a headless Service has "None"
			found.Addresses = append(found.Addresses, address)
		}
	}
	return found
}
