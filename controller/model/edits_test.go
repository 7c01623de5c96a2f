package model

import (
	"cmp"
	"fmt"
	"strings"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// habits are what a history's user changes together with the image. Each is a function of the image, so the checks know what belongs to a revision.
type habits struct {
	movesPorts, listsPorts, namesPorts bool
	changesProtocol, changesBounds     bool
	// servicePort is the one in spec.service, which is also edited alone.
	servicePort corev1.ServicePort
	// stableName is too, in the histories that have callers inside the cluster.
	hasCallers bool
	stableName string
}

func (s *simulation) pickHabits(made *v1alpha1.RolloutSpec) {
	if made.WorkloadRef != nil {
		return
	}
	s.habits = habits{changesBounds: made.Autoscaler != nil && s.chance(0.4), servicePort: corev1.ServicePort{Name: "front", Port: 80}}
	if s.router.isSkipper() {
		s.movesPorts, s.listsPorts, s.namesPorts, s.changesProtocol = s.chance(0.3), s.chance(0.2), s.chance(0.3), s.chance(0.1)
	}
	if s.hasCallers = s.chance(0.3); s.hasCallers {
		s.listsPorts, s.stableName = true, "inside"
	}
	s.fit(made)
}

func isOdd(image string) bool { return strings.ContainsAny(image[len(image)-1:], "13579") }

func maxReplicasOf(image string) int32 {
	return map[bool]int32{false: 12, true: 4}[isOdd(image)]
}

// fit makes the rest of a spec suit its image.
func (h habits) fit(named *v1alpha1.RolloutSpec) {
	port, protocol := corev1.ContainerPort{Name: "http", ContainerPort: 8080}, map[string]string(nil)
	if named.Template != nil {
		container := &named.Template.Spec.Containers[0]
		if h.movesPorts && isOdd(container.Image) {
			port = corev1.ContainerPort{Name: "web", ContainerPort: 9090}
		}
		if h.changesProtocol && strings.ContainsAny(container.Image, "25") {
			protocol = map[string]string{traffic.ProtocolAnnotation: "https"}
		}
		if container.Ports, named.Template.Annotations = []corev1.ContainerPort{port}, protocol; h.changesBounds {
			named.Autoscaler.MaxReplicas = maxReplicasOf(container.Image)
		}
	}
	name, number := port.Name, port.ContainerPort
	if h.listsPorts {
		listed := h.servicePort
		listed.TargetPort = intstr.FromInt32(port.ContainerPort)
		named.Service, name, number = &v1alpha1.ServiceSpec{StableName: h.stableName, Ports: []corev1.ServicePort{listed}}, listed.Name, listed.Port
	}
	setProtocol := func(metadata *traffic.Metadata) {
		if delete(metadata.Annotations, traffic.ProtocolAnnotation); protocol != nil {
			metadata.Annotations = with(metadata.Annotations, traffic.ProtocolAnnotation, "https")
		}
	}
	switch {
	case named.Ingress != nil:
		named.Ingress.BackendPort = map[bool]intstr.IntOrString{false: intstr.FromInt32(number), true: intstr.FromString(name)}[h.namesPorts]
		setProtocol(&named.Ingress.Metadata)
	case named.RouteGroup != nil:
		named.RouteGroup.BackendPort = number
		setProtocol(&named.RouteGroup.Metadata)
	case named.ExternalIngress != nil:
		named.ExternalIngress.BackendPort = intstr.FromInt32(number)
	}
}

// with sets a key, or for "" removes it.
func with(set map[string]string, key, value string) map[string]string {
	if set == nil {
		set = map[string]string{}
	}
	if set[key] = value; value == "" {
		delete(set, key)
	}
	return set
}

func setFilter(named *v1alpha1.RolloutSpec, filter string) {
	if named.Ingress != nil {
		named.Ingress.Metadata.Annotations = with(named.Ingress.Metadata.Annotations, "zalando.org/skipper-filter", filter)
	} else if group := named.RouteGroup; group != nil {
		if group.Routes = nil; filter != "" {
			group.Routes = []rgv1.RouteGroupRouteSpec{{Filters: []string{filter}}}
		}
	}
}

func setClass(named *v1alpha1.RolloutSpec, class string) {
	if named.Ingress != nil {
		if named.Ingress.IngressClassName = nil; class != "" {
			named.Ingress.IngressClassName = &class
		}
	} else if group := named.RouteGroup; group != nil {
		group.Metadata.Annotations = with(group.Metadata.Annotations, traffic.RouteGroupClassAnnotation, class)
	}
}

// editRoute makes an edit of a route that serves, right or wrong. Only a Skipper can tell of a wrong class.
func (s *simulation) editRoute() {
	if !s.router.isSkipper() || s.Routes().Split == nil {
		return
	}
	switch s.rand.IntN(5) {
	case 0:
		filter := pick(s.rand, "", "compress()", Misspelt)
		s.edit("filter "+filter, func(r *v1alpha1.Rollout) { setFilter(&r.Spec, filter) })
	case 1:
		class := pick(s.rand, "", Class, map[bool]string{true: "nobody"}[s.Verifies])
		s.edit("class "+class, func(r *v1alpha1.Rollout) { setClass(&r.Spec, class) })
	case 2:
		s.servicePort = corev1.ServicePort{Name: pick(s.rand, "front", "main"), Port: pick[int32](s.rand, 80, 81)}
		s.edit(fmt.Sprint("service port ", s.servicePort.Name, s.servicePort.Port), func(r *v1alpha1.Rollout) { s.fit(&r.Spec) })
	case 3:
		paths := pick(s.rand, nil, []traffic.IngressPath{{Path: "/", PathType: "Prefix"}, {Path: "/cart", PathType: "Exact"}})
		s.edit(fmt.Sprint("paths ", paths), func(r *v1alpha1.Rollout) {
			if r.Spec.Ingress != nil {
				r.Spec.Ingress.Paths = paths
			}
		})
	case 4:
		tls := pick(s.rand, nil, []traffic.TLS{{Hosts: []string{"shop.example.org"}, SecretName: pick(s.rand, "old", "new")}})
		s.edit(fmt.Sprint("tls ", tls), func(r *v1alpha1.Rollout) {
			if r.Spec.Ingress != nil {
				r.Spec.Ingress.TLS = tls
			} else if r.Spec.RouteGroup != nil {
				r.Spec.RouteGroup.TLS = tls
			}
		})
	}
}

var wrongEdits = []func(*v1alpha1.RolloutSpec){
	func(named *v1alpha1.RolloutSpec) { named.Selector.MatchLabels["app"] = "typo" },
	func(named *v1alpha1.RolloutSpec) {
		switch {
		case named.Ingress != nil:
			named.Ingress.BackendPort = intstr.FromInt32(7070)
		case named.RouteGroup != nil:
			named.RouteGroup.BackendPort = 7070
		case named.ExternalIngress != nil:
			named.ExternalIngress.BackendPort = intstr.FromInt32(7070)
		}
	},
	func(named *v1alpha1.RolloutSpec) {
		named.ConfigurationResources = []v1alpha1.ConfigurationResource{{SecretRef: &v1alpha1.NameRef{Name: "gone"}}}
	},
	func(named *v1alpha1.RolloutSpec) { setInvalidLabel(named, "yes") },
}

// setInvalidLabel asks for children that only the API server finds wrong.
func setInvalidLabel(named *v1alpha1.RolloutSpec, value string) {
	if autoscaler := named.Autoscaler; autoscaler != nil {
		autoscaler.Metadata.Labels = with(autoscaler.Metadata.Labels, "invalid", value)
	}
	if template := named.Template; template != nil && (named.Autoscaler == nil || value == "") {
		template.Labels = with(template.Labels, "invalid", value)
	}
}

func hasInvalidLabel(object k8s.Object) bool { return object.GetLabels()["invalid"] != "" }

func (s *simulation) toggleWrongEdit() {
	if s.chance(0.5) {
		s.edit("mend the spec", func(r *v1alpha1.Rollout) { s.mend(&r.Spec) })
		return
	}
	which := s.rand.IntN(len(wrongEdits))
	s.edit(fmt.Sprint("wrong edit ", which), func(r *v1alpha1.Rollout) { wrongEdits[which](&r.Spec) })
}

// mend leaves a scenario's route as it was written.
func (s *simulation) mend(named *v1alpha1.RolloutSpec) {
	named.Selector.MatchLabels["app"], named.ConfigurationResources = "shop", nil
	setInvalidLabel(named, "")
	if cmp.Or(s.router, byNothing) != byNothing {
		setFilter(named, "")
		setClass(named, "")
		s.fit(named)
	}
}
