package pass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// collectChange finds the settings that have yet to go live, and returns their twins.
// A first route is not tried, since it has nothing to lose.
func (p Pass) collectChange(s *snapshot.Snapshot, r *routers, in obstacle) (twins []skipper.Trial) {
	serving := r.serving()
	var change snapshot.RouteChange
	for i := range r.kinds {
		k := &r.kinds[i]
		before := len(change.Fields)
		switch {
		case k.wanted == nil:
		case in != obstacle{} || (k.live == nil && len(serving) > 0):
			change.Fields = append(change.Fields, k.path.String())
		case k.live != nil && k.live != k.wanted:
			for _, path := range k.wanted.Changes(k.live) {
				change.Fields = append(change.Fields, path.String())
			}
		}
		if k.changed = len(change.Fields) > before; (k.changed || k.wanted == nil) && isReadable(k.live) {
			s.Route.LivePorts = append(s.Route.LivePorts, k.live.Port())
		}
	}
	if len(change.Fields) == 0 {
		return nil
	}
	if in.awaited != "" {
		change.Reason, s.Route.Change = in.awaited, &change
		return nil
	}

	var services []k8s.Object
	for _, service := range snapshot.Children(s.Rollout, s.Services) {
		if len(s.Endpoints(service.Name)) > 0 && !snapshot.HasStableName(service) {
			services, change.Services = append(services, service), append(change.Services, service.Name)
		}
	}
	change.Passed, s.Route.Change = true, &change
	if !s.Route.AsksSkippers {
		s.Problems = append(s.Problems, p.newNames(*r)...)
		return nil
	}
	for _, k := range r.kinds {
		if !k.changed {
			continue
		}
		twin := k.wanted.Twin(p.site(s, s.Route.Protocol), services, k.live)
		if twins = append(twins, twin); change.Passed {
			change.Answer = answer(p.Background.TrialVerdicts(), twin)
		}
	}
	return twins
}

func (p Pass) collectProbes(s *snapshot.Snapshot, r routers) {
	verdicts := p.Background.TrialVerdicts()
	if len(verdicts) == 0 {
		return
	}
	s.Route.Probes = map[string]snapshot.Answer{}
	for _, service := range s.Services {
		if probe, ok := p.probe(s, r, service, ""); ok {
			s.Route.Probes[service.Name] = answer(verdicts, probe)
		}
	}
}

// probe goes by the route that serves, or else by the first one that is to.
func (p Pass) probe(s *snapshot.Snapshot, r routers, service *corev1.Service, protocol string) (probe skipper.Trial, ok bool) {
	for _, router := range r.skippers(true) {
		if isReadable(router) {
			return router.Probe(p.site(s, protocol), service), true
		}
	}
	return probe, false
}

func (p Pass) site(s *snapshot.Snapshot, protocol string) skipper.Site {
	return skipper.Site{Namespace: s.Rollout.Namespace, Domain: cmp.Or(p.Options.TrialDomain, spec.DefaultTrialDomain), Protocol: protocol}
}

func answer(verdicts map[string]fleet.Verdict, trial skipper.Trial) snapshot.Answer {
	verdict := verdicts[trial.Name()]
	return snapshot.Answer{Passed: verdict.Passed, Reason: verdict.Pending, Refused: verdict.Refused}
}

// trials returns those that a decision wants written, and those of them that the Skippers are to be asked about.
func (p Pass) trials(seen *view, decision *core.Decision) (written, asked []skipper.Trial) {
	if decision.Moves.TriesRoute() {
		written, asked = slices.Clone(seen.twins), slices.Clone(seen.twins)
	}
	for _, wanted := range decision.Moves.Probes() {
		if probe, ok := p.probe(seen.Snapshot, seen.routers, wanted.Service, wanted.Protocol); ok {
			if written = append(written, probe); wanted.Due {
				asked = append(asked, probe)
			}
		}
	}
	return written, asked
}

func (p Pass) writeTrials(ctx context.Context, store *store, seen *view, decision *core.Decision) error {
	trials, _ := p.trials(seen, decision)
	var errs []error
	for _, k := range seen.routers.kinds {
		var objects []k8s.Object
		for _, trial := range trials {
			if trial.Kind == k.kind {
				objects = append(objects, trial.Objects...)
			}
		}
		err := k.blank.WriteTrials(ctx, optionalKinds{store}, objects)
		if err != nil && !errors.Is(err, k8s.ErrStale) {
			// Not wrapped, since the spec is not to blame for a policy on hosts.
			err = fmt.Errorf("%v; no request reaches this object, and --skipper-trial-domain chooses its host", err)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (p Pass) askAboutTrials(seen *view, decision *core.Decision) {
	_, asked := p.trials(seen, decision)
	var trials []fleet.Trial
	for _, trial := range asked {
		trials = append(trials, fleet.Trial{Trial: trial, Class: seen.routers.classOfTrial(trial)})
	}
	p.Background.TrySkippers(trials)
}
