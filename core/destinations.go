package core

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// steeredByAnnotation names the Rollout that sets the selector of a user's Service. Two would undo each other's writes without end.
const steeredByAnnotation = k8s.OwnPrefix + "steered-by"

// destination is a Service of the user's, or an Istio subset, that selects one revision after another.
type destination struct {
	userService
	service *corev1.Service // nil for a subset, or if it is missing
	// routed is true if the router gives it weight. Otherwise it only follows its role.
	routed bool

	selects *revision // nil if it selects none of this Rollout's
	settled bool      // its endpoints are that revision's pods
	weight  traffic.Weight
	next    *revision
}

func (d *destination) missing() bool {
	return d.service == nil && d.path != nil
}

type userService struct {
	name string
	path *field.Path
	role role
}

type role int

const (
	stableRole role = iota
	canaryRole
	activeRole
)

// userServices lists the Services that a spec names, the stable or active one first.
func userServices(spec *v1alpha1.RolloutSpec) []userService {
	var services []userService
	if canary := spec.Strategy.Canary; canary != nil && canary.PingPong != nil {
		services = []userService{
			{canary.PingPong.PingService, canaryPath.Child("pingPong", "pingService"), stableRole},
			{canary.PingPong.PongService, canaryPath.Child("pingPong", "pongService"), canaryRole},
		}
	} else if canary != nil && (canary.StableService != "" || canary.CanaryService != "") {
		services = []userService{
			{canary.StableService, canaryPath.Child("stableService"), stableRole},
			{canary.CanaryService, canaryPath.Child("canaryService"), canaryRole},
		}
	} else if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		services = []userService{
			{blueGreen.ActiveService, blueGreenPath.Child("activeService"), activeRole},
			{blueGreen.PreviewService, blueGreenPath.Child("previewService"), canaryRole},
		}
	}
	return slices.DeleteFunc(services, func(service userService) bool { return service.name == "" })
}

func (p *pass) pingPong() *v1alpha1.PingPong {
	if p.spec.Strategy.Canary == nil {
		return nil
	}
	return p.spec.Strategy.Canary.PingPong
}

var otherPingPong = map[string]string{"ping": "pong", "pong": "ping"}

func (p *pass) findDestinations() {
	if subsets := p.strategy.subsets; subsets != nil {
		for _, subset := range []userService{{name: subsets.stable, role: stableRole}, {name: subsets.canary, role: canaryRole}} {
			d := &destination{userService: subset, routed: true, settled: true}
			d.selects, d.weight = p.byHash(p.Route.Subsets[d.name]), p.Route.Split[d.name]
			p.destinations = append(p.destinations, d)
		}
	}
	swapped := p.pingPong() != nil && p.status.Canary.StablePingPong == "pong"
	if p.pingPong() != nil && !swapped {
		p.status.Canary.StablePingPong = "ping"
	}
	for _, service := range userServices(p.spec) {
		d := &destination{userService: service}
		if swapped {
			d.role = canaryRole - d.role
		}
		if d.service, _ = p.Named[Reference{ServiceKind, d.name}].(*corev1.Service); d.service != nil {
			d.selects = p.byHash(d.service.Spec.Selector[v1alpha1.HashLabel])
			p.checkSelector(d)
		}
		pods := p.Endpoints[d.name]
		d.settled = d.selects != nil && len(pods) >= int(max(1, d.selects.ready)) &&
			!slices.ContainsFunc(pods, func(pod string) bool { return !strings.HasPrefix(pod, d.selects.name+"-") })
		switch {
		case p.strategy.routing == byFixedNames && p.strategy.subsets == nil:
			d.routed, d.weight = true, p.Route.Split[d.name]
		case p.strategy.routing == byActiveService && d.role == activeRole:
			d.routed, d.weight = true, traffic.Full
		}
		p.destinations = append(p.destinations, d)
	}
}

func (p *pass) checkSelector(d *destination) {
	if other := p.otherRollout(d.service); other != "" {
		p.hold(field.Invalid(d.path, d.name, "the Rollout "+other+" sets this Service's selector: use another Service, or remove its annotation "+steeredByAnnotation))
	} else if source := p.latest.source(); source != nil && !p.couldSelect(d, p.latest) {
		p.hold(field.Invalid(d.path, d.name, "the Service's selector does not match the pods: give it labels that the template has"))
	}
}

// otherRollout names the Rollout that steers a Service, unless that is this one.
func (p *pass) otherRollout(service *corev1.Service) string {
	if name := service.Annotations[steeredByAnnotation]; name != p.Rollout.Name {
		return name
	}
	return ""
}

// couldSelect reports whether the rest of a Service's selector matches a revision's pods, in any role.
func (p *pass) couldSelect(d *destination, r *revision) bool {
	if d.service == nil || r.source() == nil {
		return d.path == nil // a subset
	}
	if p.otherRollout(d.service) != "" {
		return false
	}
	podLabels := maps.Clone(r.source().Template.Labels)
	if metadata := p.roleMetadata(d.role != canaryRole); metadata != nil {
		podLabels = labels.Merge(podLabels, metadata.Labels)
	}
	for key, value := range d.service.Spec.Selector {
		if key != v1alpha1.HashLabel && key != v1alpha1.RolloutLabel && podLabels[key] != value {
			return false
		}
	}
	return true
}

func (p *pass) destination(name string) *destination {
	for _, d := range p.destinations {
		if d.routed && d.name == name {
			return d
		}
	}
	return nil
}

// destinationOf names the Service or subset through which a revision can get weight, or "".
func (p *pass) destinationOf(r *revision) string {
	switch {
	case p.strategy.routing == byActiveService:
		if active := p.destinations[0]; p.couldSelect(active, r) {
			return active.name
		}
		return ""
	case p.strategy.routing != byFixedNames || r.experimentID != "":
		if r.service != nil {
			return r.name
		}
		return ""
	}
	// A new stable revision stays behind the canary name until the stable name has drained and reached it.
	ownRole, name := canaryRole, ""
	if r == cmp.Or(p.stable, p.latest) {
		ownRole = stableRole
	}
	for _, d := range p.destinations {
		if d.routed && d.selects == r && (d.settled || d.weight > 0 || p.demand.pods == 0) && (name == "" || d.role == ownRole) && p.mayTakeWeight(d, ownRole) {
			name = d.name
		}
	}
	return name
}

// aimDestinations decides which revision each destination selects next.
func (p *pass) aimDestinations() {
	var idle []v1alpha1.IdleDestination
	for _, d := range p.destinations {
		d.next = d.selects
		target := p.targetOf(d)
		mayMove := true
		if d.routed && d.role != activeRole && d.selects != nil {
			since := p.idleSince(d)
			if since != nil {
				idle = append(idle, *since)
			}
			mayMove = since != nil && target != d.selects && p.elapsed(since.Since.Time, p.strategy.drainDelay()) && !p.unrecorded
		}
		if mayMove && target != nil && target != d.selects && p.readyToBeSelected(d, target) {
			d.next = target
		}
	}
	p.status.Canary.Idle = idle
}

func (p *pass) targetOf(d *destination) *revision {
	stable := cmp.Or(p.stable, p.latest)
	switch {
	case d.role == activeRole:
		if heaviest := slices.MaxFunc(p.revisions, func(a, b *revision) int { return cmp.Compare(a.next, b.next) }); heaviest.next > 0 {
			return heaviest
		}
		return nil
	case d.role == stableRole && !d.routed && stable.wish.size == 0 && p.latest.wish.size > 0:
		return p.latest // stable is about to have no pods
	case d.role == stableRole || p.status.Abort:
		return stable
	case d.routed || d.selects == p.latest && p.latest.wish.size > 0:
		// Falling back to stable while the canary is sick would let checks through this Service pass.
		return p.latest
	case p.latest.wish.size > 0 && p.latest.ready > 0:
		return p.latest
	}
	return stable
}

func (p *pass) readyToBeSelected(d *destination, target *revision) bool {
	switch {
	case !p.couldSelect(d, target) || target.replicaSet == nil:
		return false
	case p.demand.pods == 0:
		return d.routed
	case d.selects == nil && (d.role != canaryRole || d.weight > 0):
		// It may be sending all requests to other pods, which the target must be able to take over.
		return target.ready >= max(1, p.demand.enough(target.wish.size))
	}
	return target.ready > 0
}

// isFollowed reports whether a Service of the user's, which may have clients of its own, selects a revision.
func (p *pass) isFollowed(r *revision) bool {
	return slices.ContainsFunc(p.destinations, func(d *destination) bool { return !d.routed && d.selects == r })
}

// servicesFollow waits until the user's Services select what they should, so that a check through one meets the right pods.
func (p *pass) servicesFollow() bool {
	for _, d := range p.destinations {
		if d.next != d.selects && d.service != nil && !d.routed {
			return p.waitFor(theRouter, "pointing the Service %s at %s", d.name, d.next.name)
		}
	}
	return true
}

func (p *pass) writeDestinations() {
	for _, d := range p.destinations {
		if d.service != nil && d.next != d.selects {
			p.change(p.selectHash(d.service, d.next.hash))
		}
	}
}

// selectHash narrows a Service of the user's to one revision, or with "" widens it again.
func (p *pass) selectHash(service *corev1.Service, hash string) k8s.Change {
	return k8s.Change{Kind: ServiceKind, Existing: service, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
		updated := service.DeepCopy()
		updated.Spec.Selector = labels.Merge(updated.Spec.Selector, labels.Set{v1alpha1.HashLabel: hash})
		updated.Annotations = labels.Merge(updated.Annotations, labels.Set{steeredByAnnotation: p.Rollout.Name})
		if hash == "" {
			delete(updated.Annotations, steeredByAnnotation)
			delete(updated.Spec.Selector, v1alpha1.HashLabel)
		}
		return updated, nil
	}}
}
