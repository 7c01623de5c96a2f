package observe

import "github.com/ballast-rollouts/ballast/traffic"

// activeService is blue-green without a router: all requests go to the revision that one Service of the user's selects.
type activeService struct{ podCount }

func (activeService) Weighted() bool { return true }

func (m activeService) active() *Destination { return m.o.Destinations[0] }

func (m activeService) BackendOf(r *Revision) string {
	if m.o.CouldSelect(m.active(), r) {
		return m.active().Name
	}
	return ""
}

// Confirmation goes by the Service's endpoints, since there is no router to ask.
func (m activeService) Confirmation(*traffic.Plan) Confirmation {
	active := m.active()
	return Confirmation{Served: active.Selects == nil || active.Settled || active.Selects.Serving == 0, At: m.o.Now.Time}
}

func (activeService) destinations(services []*Destination) []*Destination {
	services[0].Weighted, services[0].Weight = true, traffic.Full
	return services
}

func (m activeService) shares() []share {
	return []share{{m.active().Selects, m.active().Name, float64(traffic.Full)}}
}

func (activeService) trustsStatus(*Revision) bool { return false }
