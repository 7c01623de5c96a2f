package fleet

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/flowcontrol"
)

// Times are in scrape intervals, of a second.
const (
	// panelSize is how many Skippers of a fleet are scraped. Each needs a first scrape that tells nothing, so staying with a
	// few proves a fault sooner than going round all.
	panelSize = 16
	// scrapeRate is for each fleet. A busy Skipper's metrics are 20 to 50 MB.
	scrapeRate = 4
	// Where others wait, a Skipper gives way after tenure, or after maxIdleScrapes without a watched request: a Rollout's
	// clients may all be on others.
	tenure         = 120
	maxIdleScrapes = 5
	// maxScrapeBackoff is for a Skipper that cannot be read, or lacks the metric.
	maxScrapeBackoff = 30
)

// panel is the Skippers that are being scraped. Only Guard.Run uses it.
type panel struct {
	guard   *Guard
	running *sync.WaitGroup
	pace    *rate.Limiter
	backoff *flowcontrol.Backoff
	// seats are by address, and so is lastSeated, which has every Skipper of the fleets.
	seats      map[string]*seat
	lastSeated map[string]time.Time
}

type seat struct {
	*scraper
	stop context.CancelFunc
	// failed is closed when the scraper has given up.
	failed chan struct{}
}

func newPanel(g *Guard, running *sync.WaitGroup) *panel {
	return &panel{
		guard: g, running: running, pace: rate.NewLimiter(rate.Every(g.interval/scrapeRate), scrapeRate),
		backoff: flowcontrol.NewBackOff(g.interval, maxScrapeBackoff*g.interval), seats: map[string]*seat{},
	}
}

// fill seats up to panelSize Skippers of each fleet. One that is in two fleets has one seat, or its requests would count twice.
func (p *panel) fill(ctx context.Context, rosters map[string]members) {
	known := map[string]time.Time{}
	for _, roster := range rosters {
		for _, address := range roster.addresses {
			known[address] = p.lastSeated[address]
		}
	}
	p.lastSeated = known
	p.backoff.GC()
	p.pace.SetLimit(rate.Every(p.guard.interval / time.Duration(scrapeRate*max(1, len(rosters)))))
	maps.DeleteFunc(p.seats, func(address string, s *seat) (leaves bool) {
		_, stays := known[address]
		select {
		case <-s.failed:
			stays = false
		default:
		}
		if !stays {
			s.stop()
		}
		return !stays
	})
	for _, roster := range rosters {
		p.fillFrom(ctx, roster.addresses)
	}
}

func (p *panel) fillFrom(ctx context.Context, addresses []string) {
	var seated, waiting []string
	now := time.Now()
	for _, address := range addresses {
		if p.seats[address] != nil {
			seated = append(seated, address)
		} else if !p.backoff.IsInBackOffSinceUpdate(address, now) {
			waiting = append(waiting, address)
		}
	}
	// Neighbouring addresses tend to share a zone, and so their clients.
	rand.Shuffle(len(waiting), func(i, j int) { waiting[i], waiting[j] = waiting[j], waiting[i] })
	slices.SortStableFunc(waiting, func(a, b string) int { return p.lastSeated[a].Compare(p.lastSeated[b]) })

	free := max(0, panelSize-len(seated))
	// One at a time gives way, so that the others go on telling.
	if i := slices.IndexFunc(seated, func(address string) bool {
		return now.Sub(p.lastSeated[address]) > tenure*p.guard.interval || p.seats[address].idleScrapes.Load() >= maxIdleScrapes
	}); i >= 0 && len(waiting) > free {
		p.seats[seated[i]].stop()
		delete(p.seats, seated[i])
		free = max(0, panelSize-len(seated)+1)
	}
	for _, address := range waiting[:min(free, len(waiting))] {
		p.seat(ctx, address)
	}
}

func (p *panel) seat(ctx context.Context, address string) {
	ctx, stop := context.WithCancel(ctx)
	s := &seat{&scraper{guard: p.guard, url: address}, stop, make(chan struct{})}
	p.seats[address], p.lastSeated[address] = s, time.Now()
	p.running.Go(func() {
		defer close(s.failed)
		if s.run(ctx, p.pace); ctx.Err() != nil {
			return
		}
		if !s.countedAt.IsZero() {
			p.backoff.Reset(address)
		}
		p.backoff.Next(address, time.Now())
	})
}

// isTried reports whether a Skipper is seated, or will be once its backoff is over.
func (p *panel) isTried(address string) bool {
	_, known := p.lastSeated[address]
	return p.seats[address] != nil || (known && p.backoff.IsInBackOffSinceUpdate(address, time.Now().Add(-p.guard.interval)))
}
