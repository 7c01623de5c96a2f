package nginx

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	prefix   = "nginx.ingress.kubernetes.io/"
	toStable = `{rules: [{host: a, http: {paths: [{path: /, backend: {service: {name: stable, port: {number: 80}}}}]}}]}`
)

func routerFor(t *testing.T, text string) traffic.Router {
	t.Helper()
	var spec traffic.NginxSpec
	if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return New(spec, storetest.Subject)
}

func storeWith(t *testing.T, names ...string) *storetest.Store {
	store := &storetest.Store{}
	for _, name := range names {
		store.Put(ingress.Kind, storetest.Ingress(t, `{metadata: {name: `+name+`}, spec: `+toStable+`}`))
	}
	return store
}

func write(t *testing.T, r traffic.Router, store k8s.Store, plan traffic.Plan) {
	t.Helper()
	if err := r.Write(t.Context(), store, plan); err != nil {
		t.Fatal(err)
	}
}

func canariesIn(store k8s.Store) []*networkingv1.Ingress {
	canaries, _ := Canaries(store)
	return k8s.Typed[*networkingv1.Ingress](canaries)
}

// expectWeights takes them as in "shop-a-canary 30/100".
func expectWeights(t *testing.T, store k8s.Store, want ...string) {
	t.Helper()
	var got []string
	for _, canary := range canariesIn(store) {
		got = append(got, canary.Name+" "+canary.Annotations[prefix+weightKey]+"/"+canary.Annotations[prefix+totalKey])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheCanaryIngressHasOnlyTheStableServicesPaths(t *testing.T) {
	store, mine := &storetest.Store{}, storetest.Ingress(t, `
metadata: {name: web, labels: {team: a}, annotations: {kubernetes.io/ingress.class: edge, cert-manager.io/issuer: ca}}
spec:
  ingressClassName: edge
  tls: [{hosts: [a], secretName: a}]
  defaultBackend: {service: {name: other}}
  rules:
  - host: a
    http:
      paths:
      - {path: /cart, pathType: Prefix, backend: {service: {name: cart}}}
      - {path: /static, backend: {resource: {kind: Bucket, name: b}}}
      - {path: /, pathType: Prefix, backend: {service: {name: stable, port: {name: http}}}}
  - {host: b, http: {paths: [{backend: {service: {name: cart}}}]}}
  - {host: c}`)
	store.Put(ingress.Kind, mine)
	r := routerFor(t, `{stableIngress: web, annotationPrefix: edge.io, canaryIngressAnnotations: {edge.io/load-balance: ewma, team: b},
  additionalIngressAnnotations: {canary-by-cookie: beta, edge.io/upstream-hash-by: x, load-balance: round_robin}}`)
	write(t, r, store, storetest.WithRoutes(storetest.FixedPlan(1250), storetest.Route(t, `header: {name: h, match: [{headerName: X-App, headerValue: {prefix: "2."}}]}`)))

	want := storetest.Ingress(t, `
metadata:
  name: shop-web-canary
  labels: {ballast.dev/rollout: shop}
  annotations: {ballast.dev/canary-of: stable, kubernetes.io/ingress.class: edge, team: b,
    edge.io/canary: "true", edge.io/canary-weight: "1250", edge.io/canary-weight-total: "10000",
    edge.io/canary-by-header: X-App, edge.io/canary-by-header-pattern: '^2\.',
    edge.io/canary-by-cookie: beta, edge.io/upstream-hash-by: x, edge.io/load-balance: ewma}
spec:
  ingressClassName: edge
  tls: [{hosts: [a], secretName: a}]
  rules: [{host: a, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: canary, port: {name: http}}}}]}}]`)
	canary := canariesIn(store)[0]
	got := &networkingv1.Ingress{ObjectMeta: k8s.OwnMetadata(canary), Spec: canary.Spec}
	delete(got.Annotations, "ballast.dev/managed-keys")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if after, _ := store.Named(ingress.Kind, "web"); !k8s.Equal(after, mine) {
		t.Errorf("the user's Ingress has become %v", after)
	}
	if live, err := ingress.New(nil, ingress.Options{Name: "shop"}).Live(store); live != nil || err != nil {
		t.Errorf("Skipper's router takes it for its own: %v, %v", live, err)
	}
}

func TestAnEditedWeightIsReadAsNginxReadsIt(t *testing.T) {
	for _, test := range []struct {
		weight, total string
		want          traffic.Weight
	}{{"30", "", 3000}, {"5", "1000", 50}, {"5", "10", 500}, {"150", "100", traffic.Full}, {"-1", "100", 0}, {"0.5", "100", 0}} {
		store, r := storeWith(t, "a"), routerFor(t, `stableIngress: a`)
		write(t, r, store, storetest.FixedPlan(0))
		maps.Copy(canariesIn(store)[0].Annotations, map[string]string{prefix + weightKey: test.weight, prefix + totalKey: test.total})
		if observed, err := r.Read(store); err != nil || !maps.Equal(observed.Split, storetest.FixedPlan(test.want).Split()) {
			t.Errorf("%+v: got %v, %v", test, observed, err)
		}
	}
}

func TestARenamedIngressTakesOverOnceItExists(t *testing.T) {
	store, renamed := storeWith(t, "a"), routerFor(t, `stableIngress: b`)
	write(t, routerFor(t, `stableIngress: a`), store, storetest.FixedPlan(3000))
	storetest.ExpectError(t, renamed.Write(t.Context(), store, storetest.FixedPlan(1000)), "Ingress b does not exist")
	expectWeights(t, store, "shop-a-canary 10/100")
	if observed, _ := renamed.Read(store); observed.Fault == "" || observed.Split["canary"] != 1000 {
		t.Errorf("got %+v", observed)
	}

	// As ingress-nginx's webhook does for a second canary of a path.
	store.BeforeWrite = func(change k8s.Change) error {
		if change.Existing == nil && len(canariesIn(store)) > 0 {
			return errors.New("already defined")
		}
		return nil
	}
	store.Put(ingress.Kind, storetest.Ingress(t, `{metadata: {name: b}, spec: `+toStable+`}`))
	storetest.ExpectError(t, renamed.Write(t.Context(), store, storetest.FixedPlan(1000)), "already defined")
	write(t, renamed, store, storetest.FixedPlan(1000))
	expectWeights(t, store, "shop-b-canary 10/100")
	if observed, _ := renamed.Read(store); observed.Fault != "" {
		t.Errorf("got %+v", observed)
	}
}

func TestAnAbortReachesEveryCanaryBesideABrokenIngress(t *testing.T) {
	store, r := storeWith(t, "a", "b"), routerFor(t, `stableIngresses: [a, b]`)
	write(t, r, store, storetest.FixedPlan(3000))
	store.Put(ingress.Kind, storetest.Ingress(t, `{metadata: {name: a}, spec: `+strings.Replace(toStable, "stable", "other", 1)+`}`))
	storetest.ExpectError(t, r.Write(t.Context(), store, storetest.FixedPlan(0)), "Ingress a has no path that leads to the Service stable")
	expectWeights(t, store, "shop-a-canary 0/100", "shop-b-canary 0/100")
}

func TestOnlyACanaryIngressWithoutAnOwnerIsAdopted(t *testing.T) {
	const isCanary = `annotations: {` + prefix + `canary: "true", ` + prefix + `canary-weight: "0"}`
	for metadata, problem := range map[string]string{
		isCanary: "",
		isCanary + `, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: shop, controller: true}]`: "--cascade=orphan",
		isCanary + `, ownerReferences: [{apiVersion: flagger.app/v1beta1, kind: Canary, name: shop, controller: true}]`:   "belongs to something else",
		`labels: {team: a}`: "belongs to something else",
	} {
		store := storeWith(t, "a")
		store.Put(ingress.Kind, storetest.Ingress(t, `{metadata: {name: shop-a-canary, uid: old, `+metadata+`}, spec: `+toStable+`}`))
		err := routerFor(t, `stableIngress: a`).Write(t.Context(), store, storetest.FixedPlan(3000))
		if problem != "" {
			storetest.ExpectError(t, err, problem)
			expectWeights(t, store)
			continue
		}
		expectWeights(t, store, "shop-a-canary 30/100")
		if canary := canariesIn(store)[0]; err != nil || canary.UID != "old" || metav1.GetControllerOf(canary) == nil || !IsCanaryOf("shop", canary) {
			t.Errorf("got %v, %v", canary, err)
		}
	}
}

func TestWhatNginxCannotDoIsRefused(t *testing.T) {
	const one, exact = `stableIngress: a`, `{name: h, match: [{headerName: X-A, headerValue: {exact: b}}]}`
	for _, test := range []struct{ spec, headers, problem string }{
		{one, exact + `, {name: h}, {name: i, match: [{headerName: X-A, headerValue: {regex: "^(a|b)$"}}]}`, ""},
		{"", "", "nginx.stableIngress: Required"},
		{`stableIngresses: [a, a]`, "", "nginx.stableIngresses[1]: Duplicate"},
		{`stableIngress: a/b`, "", "nginx.stableIngress: Invalid"},
		{`stableIngress: ` + strings.Repeat("a", 242), "", "253 characters"},
		{one + `, annotationPrefix: a.io/`, "", "nginx.annotationPrefix: Invalid"},
		{one + `, additionalIngressAnnotations: {canary-weight: "5"}`, "", "[canary-weight]: Forbidden"},
		{one + `, additionalIngressAnnotations: {a.io/b: c}`, "", "move it to canaryIngressAnnotations"},
		{one + `, additionalIngressAnnotations: {"a b": c}`, "", "[a b]: Invalid"},
		{one + `, canaryIngressAnnotations: {ballast.dev/canary-of: c}`, "", "Ballast writes this"},
		{one + `, additionalIngressAnnotations: {canary-by-header: X-B}`, "", ""},
		{one + `, additionalIngressAnnotations: {canary-by-header: X-B}`, exact, "remove this or the step"},
		{one, exact + `, {name: i, match: [{headerName: X-B, headerValue: {exact: b}}]}`, "remove h first"},
		{one, `{name: h, match: [{headerName: A, headerValue: {exact: b}}, {headerName: B, headerValue: {exact: b}}]}`, "match[1]: Forbidden"},
		{one, `{name: h, match: [{headerName: A, headerValue: {exact: "a@b"}}]}`, "headerValue: Invalid"},
		{one, `{name: h, match: [{headerName: A, headerValue: {regex: "a;b"}}]}`, "headerValue: Invalid"},
		{one, `{name: h, match: [{headerName: A$, headerValue: {exact: b}}]}`, "headerName: Invalid"},
	} {
		err := routerFor(t, "{"+test.spec+"}").Validate(field.NewPath("nginx"), storetest.HeaderNeeds(t, test.headers)).ToAggregate()
		if (err == nil) != (test.problem == "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
