package observe

import (
	"reflect"

	"github.com/ballast-rollouts/ballast/traffic"
)

// ownServices gives weights to the revisions' own Services: Skipper's routes, and externalIngress.
type ownServices struct{ o *Observed }

func (ownServices) Weighted() bool       { return true }
func (ownServices) UsesServices() bool   { return true }
func (ownServices) SharesBackends() bool { return false }

func (ownServices) BackendOf(r *Revision) string {
	if r.Service == nil {
		return ""
	}
	return r.Name
}

func (m ownServices) Plan(backends []traffic.Backend, _ map[*Destination]*Revision) *traffic.Plan {
	if len(backends) == 0 {
		return nil
	}
	rollout := m.o.Rollout
	return &traffic.Plan{Namespace: rollout.Namespace, Name: rollout.Name, Seed: string(rollout.UID), Backends: backends}
}

func (m ownServices) Confirmation(plan *traffic.Plan) Confirmation {
	if plan == nil {
		return Confirmation{Served: true, At: m.o.Now.Time}
	}
	return Confirmation{Served: reflect.DeepEqual(plan, m.o.Route.Confirmed), At: m.o.Route.ConfirmedAt, Asked: true}
}

func (ownServices) destinations(services []*Destination) []*Destination { return services }

func (m ownServices) shares() []share {
	shares := make([]share, len(m.o.Revisions))
	for i, r := range m.o.Revisions {
		shares[i] = share{r, r.Name, float64(m.o.Route.Split[r.Name])}
	}
	return shares
}

func (ownServices) trustsStatus(r *Revision) bool {
	return r.Recorded.ServiceName != "" && (r.Service != nil || r.Recorded.ServiceName == r.Name)
}

func (ownServices) settle() {}
