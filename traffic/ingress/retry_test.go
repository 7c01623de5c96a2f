package ingress

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func retrying(plan traffic.Plan, stable string, from ...string) traffic.Plan {
	plan.Retry = &traffic.Retry{Stable: stable, From: from}
	return plan
}

func TestNoEntryStandsAloneWhicheverWriteFails(t *testing.T) {
	entry := regexp.MustCompile(`loopbackIfStatus\(404, \\"(/\.ballast/\w+)/try`)
	plans := []traffic.Plan{
		plan(traffic.Split{"a": traffic.Full}),
		retrying(plan(split), "a", "b"),
		retrying(plan(split), "b", "a"),
		retrying(withEverything(traffic.Split{"a": 5000, "canary": 5000}), "a", "canary"),
	}
	for _, from := range plans {
		for _, to := range plans {
			for failing, failed := 0, true; failed; failing++ {
				router, store := New(spec(), Options{Name: "shop"}), &storetest.Store{}
				write(t, router, store, from)
				count := 0
				store.BeforeWrite = func(k8s.Change) error {
					if count++; count-1 == failing {
						return errors.New("refused")
					}
					return nil
				}
				store.AfterWrite = func() {
					all, _ := store.Owned(Kind)
					text := k8s.JSON(all)
					for _, found := range entry.FindAllStringSubmatch(text, -1) {
						for _, needed := range []string{`Path(\"` + found[1] + `/serve`, `Path(\"` + found[1] + `/retry`, `\"rest\"`} {
							if !strings.Contains(text, needed) {
								t.Fatalf("from %v to %v with write %d failing: an entry lacks %s", from.Retry, to.Retry, failing, needed)
							}
						}
					}
				}
				failed = router.Write(t.Context(), store, to) != nil
				store.BeforeWrite = nil
				if got, want := write(t, router, store, to), write(t, router, &storetest.Store{}, to); len(got) != len(want) {
					t.Fatalf("from %v to %v: %d Ingresses are left, want %d", from.Retry, to.Retry, len(got), len(want))
				}
			}
		}
	}
}
