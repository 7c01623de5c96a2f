package ports

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/spec"
)

// Of returns the ports of a Service, which may be nil.
func Of(service *corev1.Service) []corev1.ServicePort {
	if service == nil {
		return nil
	}
	return service.Spec.Ports
}

// Key tells a port from the others of its Service: "80/TCP".
func Key(port corev1.ServicePort) string {
	return strconv.Itoa(int(port.Port)) + "/" + string(cmp.Or(port.Protocol, corev1.ProtocolTCP))
}

// NameOf renames no port of a Service, and gives no name to another number: Skipper finds endpoints by the name, and they
// would get the new one late. A name that Ballast makes up implies no protocol, as "tcp-80" would to Istio.
func NameOf(port corev1.ServicePort, existing []corev1.ServicePort) string {
	for _, old := range existing {
		if Key(old) == Key(port) && old.Name != "" {
			return old.Name
		}
	}
	switch {
	case port.Name != "" && spec.IndexOfPort(existing, intstr.FromString(port.Name)) < 0:
		return port.Name
	case port.Protocol == corev1.ProtocolTCP:
		return fmt.Sprint("port-", port.Port)
	}
	return fmt.Sprint(strings.ToLower(string(port.Protocol)), "-", port.Port)
}

// portFor returns a port by which a route names what the revision has under another name or number, or does not declare.
func portFor(backend intstr.IntOrString, ports, existing []corev1.ServicePort) corev1.ServicePort {
	if backend.Type == intstr.Int {
		return corev1.ServicePort{Port: backend.IntVal}
	}
	port := corev1.ServicePort{Name: backend.StrVal, Port: 65535, TargetPort: backend}
	taken := func(ports []corev1.ServicePort) bool {
		return spec.IndexOfPort(ports, intstr.FromInt32(port.Port)) >= 0
	}
	if i := spec.IndexOfPort(existing, backend); i >= 0 {
		if port.Port = existing[i].Port; !taken(ports) {
			return port
		}
	}
	// A second name needs a number of its own. No route uses the number.
	for port.Port = 65535; taken(ports) || taken(existing); {
		port.Port--
	}
	return port
}

// TargetOf is a number, since for a RouteGroup Skipper finds a named target only if the Service port has the same name.
// It is 0 for a name that the pods do not have.
func TargetOf(port corev1.ServicePort, declared []corev1.ContainerPort) int32 {
	if port.TargetPort.Type == intstr.Int {
		return cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	if i := spec.IndexOfContainerPort(declared, port.TargetPort); i >= 0 {
		return declared[i].ContainerPort
	}
	return 0
}

func declares(declared []corev1.ContainerPort, port int32) bool {
	return spec.IndexOfContainerPort(declared, intstr.FromInt32(port)) >= 0
}

// corrects reports whether a target moves from a port that the pods do not declare to one that they do.
func corrects(declared []corev1.ContainerPort, from, to int32) bool {
	return declares(declared, to) && !declares(declared, from)
}
