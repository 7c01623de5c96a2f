// Command bench gives the same fleet to Ballast and to Argo Rollouts, each on a sandbox of its own, and
// prints what it cost them. docs/performance.md has the method and the results.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"
)

type settings struct {
	size, namespaceSize            int
	idle                           time.Duration
	backlog                        bool
	releases, unrelated            int
	skippers, routes, activeRoutes int
}

func main() {
	var s settings
	program := kingpin.Flag("ballast", "The ballast program, which `make build` builds.").Default("bin/ballast").ExistingFile()
	peer := kingpin.Flag("peer", "Argo Rollouts' controller, to compare with. It opens two ports on all interfaces.").ExistingFile()
	peerCRDs := kingpin.Flag("peer-crds", "The folder of the peer's CRDs.").ExistingDir()
	limit := kingpin.Flag("timeout", "When to give up.").Default("1h").Duration()
	fleet := kingpin.Command("fleet", "Bring a fleet to Healthy, then promote and abort.").Default()
	fleet.Flag("size", "How many Rollouts.").Default("1000").IntVar(&s.size)
	fleet.Flag("namespace-size", "How many Rollouts share a namespace.").Default("1000").IntVar(&s.namespaceSize)
	fleet.Flag("idle", "How long to measure at rest. Go collects garbage at least every two minutes.").Default("2m").DurationVar(&s.idle)
	fleet.Flag("backlog", "Also abort while the whole fleet releases.").Default("true").BoolVar(&s.backlog)
	soak := kingpin.Command("soak", "Watch Ballast's memory and series through unrelated objects and many releases.")
	soak.Flag("releases", "How many releases, in all.").Default("2000").IntVar(&s.releases)
	soak.Flag("unrelated", "How many ReplicaSets, and how many pods, that are not Ballast's.").Default("20000").IntVar(&s.unrelated)
	skippers := kingpin.Command("skippers", "Take steps, and let the guard abort, behind many Skippers with large tables.")
	skippers.Flag("count", "How many addresses one real Skipper stands behind.").Default("100").IntVar(&s.skippers)
	skippers.Flag("routes", "How many routes of others it has.").Default("20000").IntVar(&s.routes)
	skippers.Flag("active", "How many of those have metrics.").Default("2000").IntVar(&s.activeRoutes)
	command := kingpin.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()
	log.SetFlags(log.Ltime)

	contenders := []contender{ballast{*program}}
	if *peer != "" {
		contenders = append(contenders, argo{*peer, *peerCRDs})
	}
	switch {
	case command == soak.FullCommand():
		kingpin.FatalIfError(withArena(ctx, contenders[0], nil, func(a *arena) error { return a.soak(ctx, s) }), "")
	case command == skippers.FullCommand() && (s.skippers < 1 || s.skippers > guardedRate || s.activeRoutes > s.routes):
		kingpin.Fatalf("--count is between 1 and %d, and --active at most --routes", guardedRate)
	case command == skippers.FullCommand():
		kingpin.FatalIfError(behindSkippers(ctx, ballast{*program}, s), "")
	case (*peer == "") != (*peerCRDs == ""):
		kingpin.Fatalf("give both --peer and --peer-crds, or neither")
	case s.size < 2*probes || s.namespaceSize < 1:
		kingpin.Fatalf("--size is at least %d, and --namespace-size at least 1", 2*probes)
	default:
		kingpin.FatalIfError(compare(ctx, contenders, s), "")
	}
}

func compare(ctx context.Context, contenders []contender, s settings) error {
	var results []result
	for _, c := range contenders {
		r := result{name: c.name()}
		if err := withArena(ctx, c, nil, func(a *arena) error { return a.measure(ctx, s, &r) }); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", c.name(), err), printTable(os.Stdout, s, results))
		}
		results = append(results, r)
	}
	return printTable(os.Stdout, s, results)
}
