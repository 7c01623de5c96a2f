package alb

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	prefix    = "alb.ingress.kubernetes.io/"
	actionKey = prefix + "actions.stable"
	toAction  = `backend: {service: {name: stable, port: {name: use-annotation}}}`
	usual     = `ingress: web, servicePort: 8080`
	testers   = `{name: h, match: [{headerName: X-A, headerValue: {exact: b}}, {headerName: X-B, headerValue: {prefix: c}}]}`
)

func routerFor(t *testing.T, text string) traffic.Router {
	t.Helper()
	var spec traffic.ALBSpec
	if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), &spec); err != nil {
		t.Fatal(err)
	}
	return New(spec, storetest.Subject)
}

func storeWith(t *testing.T, paths string, annotations map[string]string) *storetest.Store {
	store, object := &storetest.Store{}, storetest.Ingress(t, `{metadata: {name: web}, spec: {rules: [{host: b}, {host: a, http: {paths: [`+paths+`]}}]}}`)
	object.Annotations = annotations
	store.Put(ingress.Kind, object)
	return store
}

func written(t *testing.T, r traffic.Router, store k8s.Store, plan traffic.Plan) *networkingv1.Ingress {
	t.Helper()
	if err := r.Write(t.Context(), store, plan); err != nil {
		t.Fatal(err)
	}
	object, _ := store.Named(ingress.Kind, "web")
	return object.(*networkingv1.Ingress)
}

func TestTheActionHasTheDocumentedForm(t *testing.T) {
	r := routerFor(t, usual+`, annotationPrefix: edge.io, stickinessConfig: {enabled: true, durationSeconds: 60}`)
	got := written(t, r, storeWith(t, "{"+toAction+"}", nil), storetest.FixedPlan(0, traffic.Backend{Service: "shop-trial", Weight: 1000})).Annotations
	want := map[string]string{"edge.io/actions.stable": `{"type":"forward","forwardConfig":{"targetGroups":[` +
		`{"serviceName":"stable","servicePort":8080,"weight":90},{"serviceName":"canary","servicePort":8080,"weight":0},` +
		`{"serviceName":"shop-trial","servicePort":80,"weight":10}],"targetGroupStickinessConfig":{"enabled":true,"durationSeconds":60}}}`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryWeightIsWithinTheLoadBalancersRange(t *testing.T) {
	for weight := range traffic.Full + 1 {
		split := storetest.FixedPlan(weight).Split()
		weights := weightsFor(split)
		share := float64(weights["canary"]) / float64(weights["canary"]+weights["stable"]) * 100
		off := max(share-weight.Percent(), weight.Percent()-share)
		if len(weights) != len(split) || max(weights["canary"], weights["stable"]) > 999 || off > 0.1 || (weight%finest == 0 && off > 1e-9) {
			t.Fatalf("%s became %v", weight, weights)
		}
	}
}

func TestAnActionOfSomeoneElsesIsReadOrLeftAlone(t *testing.T) {
	groups := func(list string) string { return `{"type":"forward","forwardConfig":{"targetGroups":[` + list + `]}}` }
	for text, test := range map[string]struct {
		split   traffic.Split
		problem string
	}{
		`{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"canary","ServicePort":"80","Weight":20},{"ServiceName":"stable","ServicePort":"80","Weight":80}]}}`: {
			split: traffic.Split{"stable": 8000, "canary": 2000},
		},
		groups(`{"serviceName":"stable","servicePort":"http"}`):                                {split: traffic.Split{"stable": traffic.Full}},
		groups(`{"serviceName":"stable","weight":50},{"targetGroupARN":"legacy","weight":50}`): {problem: "no Service"},
		`{"type":"fixed-response","fixedResponseConfig":{"statusCode":"503"}}`:                 {problem: "does not forward"},
		`{"type":"forward","targetGroupARN":"legacy"}`:                                         {problem: "does not forward"},
		`{"type":`: {problem: "is damaged"},
	} {
		// The exact split that Ballast noted is not that of this action.
		store, r := storeWith(t, "{"+toAction+"}", nil), routerFor(t, usual)
		written(t, r, store, storetest.FixedPlan(3333)).Annotations[actionKey] = text
		if observed, err := r.Read(store); err != nil || !maps.Equal(observed.Split, test.split) {
			t.Errorf("%s: got %v, %v", text, observed.Split, err)
		}
		if test.problem != "" {
			storetest.ExpectError(t, r.Write(t.Context(), store, storetest.FixedPlan(0)), test.problem)
		} else if got := written(t, r, store, storetest.FixedPlan(0)).Annotations; len(got) != 1 || got[actionKey] == text {
			t.Errorf("%s became %v", text, got)
		}
	}
}

func TestAnAbortPassesAnIngressThatDoesNotUseTheAction(t *testing.T) {
	store, r := storeWith(t, "{"+toAction+"}", nil), routerFor(t, `ingresses: [direct, web], servicePort: 80`)
	store.Put(ingress.Kind, storetest.Ingress(t, `{metadata: {name: direct}, spec: {rules: [{http: {paths: [{backend: {service: {name: stable, port: {number: 80}}}}]}}]}}`))
	storetest.ExpectError(t, r.Write(t.Context(), store, storetest.FixedPlan(0)), "Ingress direct: no path has the backend stable with the port name use-annotation")
	if observed, _ := routerFor(t, usual).Read(store); observed.Split["stable"] != traffic.Full {
		t.Errorf("got %v", observed.Split)
	}
}

func TestAHeaderRouteTakesOnlyRequestsOfTheSplit(t *testing.T) {
	const reads, cart = `{"field":"http-request-method","httpRequestMethodConfig":{"values":["GET"]}}`, `{path: /cart, backend: {service: {name: cart}}}`
	mine := map[string]string{prefix + "conditions.stable": "[" + reads + "]", prefix + "transforms.stable": "[]"}
	store, r := storeWith(t, cart+`, {path: /, pathType: Prefix, `+toAction+`}`, mine), routerFor(t, usual)
	before := written(t, r, store, storetest.FixedPlan(0))
	got := written(t, r, store, storetest.WithRoutes(storetest.FixedPlan(0), storetest.Route(t, "header: "+testers)))

	backend := borrowed.RulePrefix("shop") + borrowed.Digest("h")
	want := storetest.Ingress(t, `{metadata: {name: web}, spec: {rules: [{host: b}, {host: a, http: {paths: [`+cart+`,
  {path: /, pathType: Prefix, `+strings.Replace(toAction, "stable", backend, 1)+`}, {path: /, pathType: Prefix, `+toAction+`}]}}]}}`)
	want.Annotations = map[string]string{
		prefix + "actions." + backend:    `{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"canary","servicePort":8080,"weight":100}]}}`,
		prefix + "transforms." + backend: "[]",
		prefix + "conditions." + backend: "[" + reads + `,{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"X-A","values":["b"]}},` +
			`{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"X-B","values":["c*"]}}]`,
	}
	maps.Copy(want.Annotations, before.Annotations)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(before, written(t, r, store, storetest.FixedPlan(0))); diff != "" {
		t.Error(diff)
	}

	// A longer prefix is one value more.
	store = storeWith(t, `{path: /api, pathType: Prefix, `+toAction+`}`, mine)
	storetest.ExpectError(t, r.Write(t.Context(), store, storetest.WithRoutes(storetest.FixedPlan(0), storetest.Route(t, "header: "+testers))), "would compare 6 values")
}

func TestWhatAnALBCannotDoIsRefused(t *testing.T) {
	header := func(name, test string) traffic.Needs {
		return storetest.HeaderNeeds(t, `{name: h, match: [{headerName: X-A, headerValue: {exact: a}}, {headerName: `+name+`, headerValue: {`+test+`}}]}`)
	}
	at := field.NewPath("weight")
	for _, test := range []struct {
		spec    string
		needs   traffic.Needs
		problem string
	}{
		{usual, header("X-B", "prefix: b"), ""},
		{usual, traffic.Needs{Experiments: [][]*field.Path{{at, at, at}, {at}}}, ""},
		{usual, traffic.Needs{Experiments: [][]*field.Path{{at, at, at, at}}}, "at most 3 templates"},
		{usual, traffic.Needs{Weights: []k8s.Field[traffic.Weight]{{Value: 5, Path: at}}}, "multiple of 0.1%"},
		{`servicePort: 80`, traffic.Needs{}, "alb.ingress: Required"},
		{usual + `, rootService: a/b`, traffic.Needs{}, "alb.rootService: Invalid"},
		{usual + `, rootService: ` + strings.Repeat("a", 56), traffic.Needs{}, "alb.rootService: Invalid"},
		{usual, header("x-a", "exact: b"), "a route of its own"},
		{usual, header(strings.Repeat("a", 41), "exact: b"), "headerName: Too long"},
		{usual, header("X-B", "regex: b"), "regex: Forbidden"},
		{usual, header("X-B", "exact: b*"), "wildcards"},
		{usual, header("X-B", "prefix: "+strings.Repeat("b", 128)), "headerValue: Too long"},
	} {
		err := routerFor(t, test.spec).Validate(field.NewPath("alb"), test.needs).ToAggregate()
		if (err == nil) != (test.problem == "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%s: got %v, want %q", test.spec, err, test.problem)
		}
	}
}
