package sandbox

import "time"

// poll is one round of a router's lists, with what the API server answered to each URI.
type poll struct {
	began   time.Time
	answers map[string][]byte
}

// polls replays a router's earlier polls to it, each as a whole. If every list aged by itself, the router
// could get an Ingress from one poll and the endpoints from the poll before, which no API server would give it.
type polls struct {
	// kept runs from the poll whose endpoints are shown to the present one.
	kept []poll
	// shown is the index of the poll whose other lists are shown.
	shown int
	// lists is how many the previous poll asked for.
	lists int
}

// answer records a fresh answer, and returns the one to give. A poll begins when a list is asked for again.
func (p *polls) answer(uri string, endpoints bool, fresh []byte, visible func(endpoints bool, since time.Time) bool) []byte {
	if len(p.kept) == 0 || p.present().answers[uri] != nil {
		p.begin(visible)
	}
	// This also fills the gaps of a poll that was cut short, with something newer rather than older.
	for _, kept := range p.kept {
		if kept.answers[uri] == nil {
			kept.answers[uri] = fresh
		}
	}
	if endpoints {
		return p.kept[0].answers[uri]
	}
	return p.kept[p.shown].answers[uri]
}

func (p *polls) begin(visible func(endpoints bool, since time.Time) bool) {
	if len(p.kept) > 0 {
		p.lists = len(p.present().answers)
	}
	p.kept = append(p.kept, poll{began: time.Now(), answers: map[string][]byte{}})
	for p.shown+1 < len(p.kept) && visible(false, p.kept[p.shown+1].began) {
		p.shown++
	}
	for p.shown > 0 && visible(true, p.kept[1].began) {
		p.kept, p.shown = p.kept[1:], p.shown-1
	}
}

func (p *polls) present() poll { return p.kept[len(p.kept)-1] }

func (p *polls) underWay() bool { return len(p.kept) > 0 && len(p.present().answers) < p.lists }
