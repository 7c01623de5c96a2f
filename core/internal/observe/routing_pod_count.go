package observe

import "github.com/ballast-rollouts/ballast/traffic"

// podCount has no router: with 3 ready pods beside 1, the weights are 75% and 25%.
type podCount struct{ o *Observed }

func (podCount) Weighted() bool       { return false }
func (podCount) UsesServices() bool   { return false }
func (podCount) SharesBackends() bool { return false }

func (podCount) BackendOf(*Revision) string { return "" }

func (podCount) Plan([]traffic.Backend, map[*Destination]*Revision) *traffic.Plan { return nil }

func (m podCount) Confirmation(*traffic.Plan) Confirmation {
	return Confirmation{Served: true, At: m.o.Now.Time}
}

func (podCount) destinations(services []*Destination) []*Destination { return services }

func (m podCount) shares() (shares []share) {
	for _, r := range m.o.Revisions {
		if !r.Temporary() {
			shares = append(shares, share{revision: r, amount: float64(r.Ready)})
		}
	}
	return shares
}

func (podCount) trustsStatus(r *Revision) bool { return r.Replicas > 0 }

func (podCount) settle() {}
