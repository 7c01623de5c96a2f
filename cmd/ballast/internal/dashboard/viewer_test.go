package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestWithoutASessionNothingIsReadOrDone(t *testing.T) {
	cluster := inMemory("prod", shop())
	cluster.grant("dev", "*", "edit")
	s := startShared(t, Options{}, cluster)
	dev := s.as("dev")
	dev.await(shopPath, "Abort")
	for page, form := range map[string]url.Values{"/": nil, "/live/": nil, "/switches": nil, "/static/live.js": nil, "/nothing": nil, "/live" + shopPath: nil, shopPath: abort} {
		if status, _, body := s.request(page, form, nil); status != http.StatusUnauthorized || strings.Contains(body, "shop") {
			t.Errorf("%s answered %d %s", page, status, body)
		}
	}
	for _, page := range []string{shopPath, "/sign-out"} {
		if status, _, _ := dev.request(page, abort, map[string]string{"Sec-Fetch-Site": "same-site"}); status != http.StatusForbidden {
			t.Errorf("from another site, %s answered %d", page, status)
		}
	}
	if cluster.get("shop").Status.Abort {
		t.Error("a stranger has aborted the release")
	}
}

func TestNoPageTellsOfAnotherNamespace(t *testing.T) {
	cluster, without := inMemory("prod", shop()), inMemory("prod")
	without.add(cluster.get("shop"))
	payroll := healthy("payroll", in("secret"), follows("shop"), shifted(10, 0, ""), aborted, caused(v1alpha1.ByPerson, "cfo", "layoffs"))
	cluster.add(payroll)
	var sites []site
	for _, m := range []*memory{cluster, without} {
		m.grant("dev", "store", "view")
		sites = append(sites, startShared(t, Options{}, m).as("dev"))
		sites[len(sites)-1].await("/", ">shop<", "dev@example.com")
	}
	const hidden = "/rollouts/prod/secret/payroll"
	for page, form := range map[string]url.Values{
		"/": nil, "/?q=payroll": nil, "/?phase=Degraded": nil, "/switches": nil, "/switches?namespace=secret": nil, "/switches?user=cfo": nil,
		"/rollouts/prod/secret": nil, hidden + "?": nil, hidden: ordered("abort", payroll, "preview", ""),
	} {
		status, _, body := sites[0].request(page, form, nil)
		if wantStatus, _, want := sites[1].request(page, form, nil); status != wantStatus || body != want {
			t.Errorf("%s answers %d %s\nand without the other namespace %d %s", page, status, body, wantStatus, want)
		}
	}
	if page := sites[0].await(shopPath, "only view"); strings.Contains(page, "payroll") || strings.Contains(page, `name="command"`) {
		t.Errorf("the page shows too much: %s", page)
	}
	if status, _, body := sites[0].request(shopPath, abort, nil); status != http.StatusForbidden || cluster.get("shop").Status.Abort {
		t.Errorf("a viewer's abort got %d %s", status, body)
	}
}

func TestRightsThatAreNotKnownShowNothing(t *testing.T) {
	strict, open := inMemory("strict", healthy("cart")), inMemory("prod", shop())
	strict.grant("dev", "*", "edit")
	open.grant("dev", "*", "edit")
	strict.failReviews(apierrors.NewUnauthorized("no"))
	s := startShared(t, Options{recheck: 10 * time.Millisecond}, strict, open).as("dev")
	if page := s.await("/", ">shop<", "does not accept your sign-in"); strings.Contains(page, "cart") {
		t.Error("the page shows a cluster that has not allowed it")
	}
	strict.failReviews(nil)
	s.await("/", ">cart<")
}

func TestAGrantOutlastsAFailedReviewButNotForLong(t *testing.T) {
	cluster := inMemory("prod")
	r := newRights(func() (Account, error) { return cluster.as("") }, recheckAfter)
	after := func(d time.Duration) verdict {
		r.mu.Lock()
		known := r.reviews[listRollouts]
		known.askedAt, known.grantedAt = known.askedAt.Add(-d), known.grantedAt.Add(-d)
		r.mu.Unlock()
		return r.check(1, listRollouts)[0]
	}
	for r.check(1, listRollouts)[0].err != nil { // a busy machine may outlast reviewPatience
	}
	cluster.failReviews(errors.New("no answer"))
	if got := after(recheckAfter); !got.allowed {
		t.Errorf("while it is asked again, the verdict is %+v", got)
	}
	if got := after((grantPeriods - 1) * recheckAfter); got.allowed || got.denied || got.err == nil {
		t.Errorf("once it has lapsed, the verdict is %+v", got)
	}
}
