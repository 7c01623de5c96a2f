package e2e

import (
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const testersRoute = `setHeaderRoute: {name: testers, match: [{headerName: X-Group, headerValue: {exact: testers}}]}`

// setDefaultClass returns once admission gives new Ingresses a class, or with "" none.
func setDefaultClass(e *env, class string) {
	e.Helper()
	classes := e.Client.NetworkingV1().IngressClasses()
	e.must(classes.DeleteCollection(e.ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	if class != "" {
		e.apply(`{apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: zalando.org/skipper},
  metadata: {name: ` + class + `, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}}`)
	}
	e.eventually(func() error {
		trial := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Name: "trial"}, Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{}}}}
		trial, err := e.Client.NetworkingV1().Ingresses(e.namespace).Create(e.ctx, trial, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		e.must(err)
		return unless(ptr.Deref(trial.Spec.IngressClassName, "") == class, "the default class is not %q yet", class)
	})
}

func waitForIngressesOfClass(e *env, count int, class string) {
	e.Helper()
	e.eventually(func() error {
		list, err := e.Client.NetworkingV1().Ingresses(e.namespace).List(e.ctx, metav1.ListOptions{})
		e.must(err)
		for _, ingress := range list.Items {
			if got := ptr.Deref(ingress.Spec.IngressClassName, ""); got != class {
				return unless(false, "%s has the class %q, want %q", ingress.Name, got, class)
			}
		}
		return unless(len(list.Items) == count, "there are %d Ingresses, want %d", len(list.Items), count)
	})
}

func TestADefaultIngressClassStays(t *testing.T) {
	e := newEnvOnOwnCluster(t, sandbox.Options{})
	public := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Flags: []string{"-kubernetes-ingress-class=^public$"}})
	e.skippers = nil
	e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Flags: []string{"-kubernetes-ingress-class=^internal"}})
	e.startController()
	setDefaultClass(e, "internal")
	r := e.rollout(steps("setCanaryScale: {replicas: 1}", testersRoute, hold))
	waitForIngressesOfClass(e, 1, "internal")
	r.startLoad()

	setDefaultClass(e, "public")
	r.setImage("v2")
	r.waitForPause(2)
	waitForIngressesOfClass(e, 2, "internal")
	r.must(r.hasShares(testers, shares{"v2": 100}))
	r.watchUsersObject("ingresses").expectQuiet()
	r.consistently(2*time.Second, func() error {
		tally := r.send(public, sandbox.Load{Count: 5, Header: testers.Header})
		return unless(len(tally.ByVersion) == 0, "the public Skipper gives %s", tally)
	})

	r.change("ingress: {ingressClassName: internal-2}")
	waitForIngressesOfClass(e, 2, "internal-2")
	r.change("ingress: {ingressClassName: null}")
	waitForIngressesOfClass(e, 2, "")

	// An Ingress without a class, as an earlier version has left it, gets extras without one.
	r.abort()
	waitForIngressesOfClass(e, 1, "")
	r.waitForShares(testers, shares{"v1": 100}) // or the route from before the abort could pass for the new one
	r.retry()
	r.waitForPause(2)
	waitForIngressesOfClass(e, 2, "")
	r.must(r.hasShares(testers, shares{"v2": 100}))
}

func TestTLSThatOthersAddToARouteStays(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, steps(weight(50), hold))
		resource := map[string]string{onIngress: "ingresses", onRouteGroup: "routegroups"}[route]
		e.patch(resource, r.name, "spec: {tls: [{hosts: [shop.example.org], secretName: certificate}]}")
		r.setImage("v2")
		r.waitForPause(1)
		object := r.watchUsersObject(resource)
		object.waitFor(`"secretName":"certificate"`)
		object.expectQuiet()
	})
}
