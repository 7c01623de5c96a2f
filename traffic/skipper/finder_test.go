package skipper

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
)

// pager lists ids as Skipper does, and counts what that costs it. Its timestamp never changes, as within one second.
type pager struct {
	url string

	mu     sync.Mutex
	ids    []string
	cost   int
	change func(ids []string) []string // before each answer
}

func newPager(t *testing.T, ids []string) *pager {
	p := &pager{ids: slices.Sorted(slices.Values(ids))}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *pager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.change != nil {
		p.ids = p.change(p.ids)
	}
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	var text strings.Builder
	for _, id := range p.ids[min(offset, len(p.ids)):min(offset+limit, len(p.ids))] {
		text.WriteString(id + ": * -> <shunt>;\n")
		p.cost++
	}
	p.cost += requestCost
	w.Header().Set("X-Timestamp", "1")
	answer(len(p.ids), "text/plain", text.String())(w, r)
}

// find returns the ids that a Finder has found, and what that has cost.
func (p *pager) find(t *testing.T, f *Finder, rollouts ...types.NamespacedName) (ids []string, cost int) {
	t.Helper()
	head, err := f.Head(t.Context(), p.url)
	if err != nil {
		t.Fatal(err)
	}
	table, err := f.Find(t.Context(), p.url, head, rollouts)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range table.routes {
		ids = append(ids, r.id)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	cost, p.cost = p.cost, 0
	return ids, cost
}

func nthRollout(i int) types.NamespacedName {
	return types.NamespacedName{Namespace: fmt.Sprintf("%c-%d", 'a'+i%26, i), Name: "app"}
}

// crowd has one Ingress route and one RouteGroup route for each of some Rollouts.
func crowd(rollouts int) (ids []string) {
	for i := range rollouts {
		namespace := layout.Symbol(nthRollout(i).Namespace)
		ids = append(ids, "kube_"+namespace+"__app__host______v1", "kube_rg__"+namespace+"__app__all__0_0")
	}
	return ids
}

func TestFindGetsEveryRouteOfARolloutAndPaysForNoOthers(t *testing.T) {
	for name, c := range map[string]struct {
		namespace, name string
		routes          int
	}{
		"first in the table": {"0", "shop", 1},
		"last in the table":  {"zz", "shop", 1},
		"dots and dashes":    {"my-team", "a.b-c", 1},
		"a long name":        {"prod", strings.Repeat("long-", 30) + "name", 1},
		"many routes":        {"prod", "shop", 40},
		"no route":           {"prod", "shop", 0},
	} {
		var own []string
		rollout := types.NamespacedName{Namespace: c.namespace, Name: c.name}
		for _, object := range []string{c.name, owned.ExtraName(c.name, layout.RoleTrial), owned.ExtraName(c.name, layout.RoleHeader)} {
			for _, format := range []string{
				"kube_%s__%s__host______v%d", "kube_%s__%s_ballast_sink_%d__host____", "kubeew_%s__%s__host______v%d",
				"kube_rg__%s__%s__all__%d_0", "kube_rg__internal_%s__%s__all__%d_0", "kubeew_rg__%s__%s__all__%d_0",
			} {
				for i := range c.routes {
					own = append(own, layout.Symbol(fmt.Sprintf(format, c.namespace, object, i)))
				}
			}
		}
		slices.Sort(own)
		f := NewFinder(http.DefaultClient)
		// The second Skipper has the same table, so it needs no search.
		for _, most := range []int{1000, 200} {
			if got, cost := newPager(t, append(crowd(10_000), own...)).find(t, f, rollout); !slices.Equal(got, own) || cost > most+len(own)*3/2 {
				t.Errorf("%s: got %d of %d routes for the cost of %d, want at most %d more", name, len(got), len(own), cost, most)
			}
		}
	}
}

func TestManyRolloutsCostNoMoreThanTheTable(t *testing.T) {
	const size = 2000
	for _, count := range []int{1, 10, 30, 100, 300, size} {
		var rollouts []types.NamespacedName
		for i := range count {
			rollouts = append(rollouts, nthRollout(i*(size/count)))
		}
		p, f := newPager(t, crowd(size)), NewFinder(http.DefaultClient)
		for range 2 {
			if got, cost := p.find(t, f, rollouts...); len(got) != 2*count || cost > 2*size+2*requestCost {
				t.Errorf("%d Rollouts: got %d routes for the cost of %d, in a table of %d", count, len(got), cost, 2*size)
			}
		}
	}
}

func TestFindMissesNothingInATableThatChangesBetweenRequests(t *testing.T) {
	own := []string{"kube_prod__shop__a", "kube_prod__shop__b", "kube_prod__shop__c", "kube_rg__prod__shop__all__0_0"}
	for _, most := range []int{1, 10, 500} {
		for _, keepsSize := range []bool{false, true} {
			random, p, f := rand.New(rand.NewPCG(uint64(most), 1)), newPager(t, append(crowd(2000), own...)), NewFinder(http.DefaultClient)
			steady := p.ids
			p.change = func([]string) []string {
				before, after := random.IntN(most+1), 0
				if keepsSize {
					after = most - before
				}
				return slices.Concat(slices.Repeat([]string{"a"}, before), steady, slices.Repeat([]string{"z"}, after))
			}
			for range 20 {
				if got, cost := p.find(t, f, types.NamespacedName{Namespace: "prod", Name: "shop"}); !slices.Equal(got, own) || cost > 2*(len(steady)+most)+100 {
					t.Fatalf("with up to %d routes coming and going: got %v for the cost of %d", most, got, cost)
				}
			}
		}
	}
}
