package e2e

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// throughNginx applies the nginx example, and sends its load through a Traefik that reads the canary annotations.
func throughNginx(e *env, modifiers ...string) *rollout {
	e.Helper()
	traefik, err := e.StartTraefikAsNginx(e.ctx, e.namespace)
	e.must(err)
	return underLoadOf(e, traefik, "nginx.yaml", modifiers...)
}

// argosCanary is what Argo Rollouts leaves after a deletion with --cascade=orphan.
const argosCanary = `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-shop-canary
  annotations: {nginx.ingress.kubernetes.io/canary: "true", nginx.ingress.kubernetes.io/canary-weight: "0"}
spec:
  ingressClassName: nginx
  rules: [{host: shop.example.org, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop-canary, port: {number: 80}}}}]}}]
`

func TestNginxPromotionDropsNoRequest(t *testing.T) {
	e := newEnv(t)
	e.apply(e.localize(argosCanary))
	r := throughNginx(e)
	mine := r.watchUsersObject("ingresses")
	e.waitForNames("ingresses", "shop", "shop-shop-canary")

	r.setImage("v2")
	r.waitForPause(2)
	r.waitForShares(testers, shares{"v2": 100})
	r.expectShares(shares{"v1": 100})
	r.promote()
	r.waitForPause(5)
	mine.reapply("nginx.yaml")
	r.waitForShares(sandbox.Load{}, shares{"v1": 70, "v2": 30})
	r.must(r.hasShares(testers, shares{"v2": 100}))

	r.promote()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.expectShares(shares{"v2": 100})
	if after := mine.content(); after != mine.before || mine.read().GetGeneration() != 1 {
		t.Errorf("the user's Ingress has changed: %s", after)
	}
}

func TestNginxRenameAbortAndRemovalDropNoRequest(t *testing.T) {
	e := newEnv(t)
	r := throughNginx(e, steps(`setHeaderRoute: {name: testers, match: [{headerName: X-Group, headerValue: {prefix: test}}]}`, weight(37.5), hold))
	r.setImage("v2")
	r.waitForPause(2)
	r.waitForShares(sandbox.Load{}, shares{"v1": 62.5, "v2": 37.5})

	renamed, err := e.Client.NetworkingV1().Ingresses(e.namespace).Get(e.ctx, "shop", metav1.GetOptions{})
	e.must(err)
	renamed.ObjectMeta = metav1.ObjectMeta{Name: "web"}
	r.change(canary("trafficRouting: {nginx: {stableIngress: web}}"))
	r.waitForMessage("Ingress web does not exist")
	_, err = e.Client.NetworkingV1().Ingresses(e.namespace).Create(e.ctx, renamed, metav1.CreateOptions{})
	e.must(err)
	e.delete("ingresses", "shop")
	e.waitForNames("ingresses", "shop-web-canary", "web")
	r.waitForShares(sandbox.Load{}, shares{"v1": 62.5, "v2": 37.5})
	r.waitForShares(testers, shares{"v2": 100})

	r.abort()
	r.waitForSizes(sizes{"v1": 2})
	r.expectShares(shares{"v1": 100})
	r.must(r.hasShares(testers, shares{"v1": 100}))

	r.change(image("v1"), canary("trafficRouting: null, steps: null, scaleDownDelaySeconds: null, abortScaleDownDelaySeconds: null"))
	e.waitForNames("ingresses", "web")
	r.waitForHealthy()
	r.expectShares(shares{"v1": 100})
}

// No load balancer reads the Ingress here.
func TestALBFollowsAReleaseAnAbortAndADeletion(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("alb.yaml", image("v1"), shortDelays)
	mine := r.watchUsersObject("ingresses")
	// The annotations are JSON within JSON.
	quoted := func(text string) string { return strings.ReplaceAll(text, `"`, `\"`) }
	weights := func(ping, pong int) string {
		return `"alb.ingress.kubernetes.io/actions.shop":"` + quoted(fmt.Sprintf(`{"type":"forward","forwardConfig":{"targetGroups":[`+
			`{"serviceName":"shop-ping","servicePort":80,"weight":%d},{"serviceName":"shop-pong","servicePort":80,"weight":%d}]}}`, ping, pong))
	}
	headerRoute := func(service string) []string {
		return []string{`"service":{"name":"ballast-`, quoted(`"httpHeaderName":"X-Group"`), quoted(`[{"serviceName":"` + service + `","servicePort":80,"weight":100}]`)}
	}
	mine.waitFor(weights(100, 0))

	r.setImage("v2")
	r.waitForPause(2)
	r.promote()
	r.waitForPause(5)
	mine.waitFor(append(headerRoute("shop-pong"), weights(70, 30))...)
	mine.expectQuiet()
	mine.reapply("alb.yaml")
	mine.waitFor(append(headerRoute("shop-pong"), weights(70, 30))...)

	r.promote()
	r.waitForSelector("shop-pong", r.waitForStable("v2").StableRS)
	r.waitForSizes(sizes{"v2": 2})
	mine.before = strings.Replace(mine.before, weights(100, 0), weights(0, 100), 1)
	mine.waitUntilAsBefore()

	r.setImage("v3")
	r.waitForPause(2)
	mine.waitFor(headerRoute("shop-ping")...)
	r.abort()
	mine.waitUntilAsBefore()

	// An action that names a missing Service would stop the changes of all who share the load balancer.
	r.change(image("v4"), steps(`experiment: {duration: 1h, templates: [{name: trial, specRef: canary, weight: 12.5}]}`))
	mine.waitFor(quoted(`"weight":875`), quoted(`"weight":125`))
	e.delete("rollouts", "shop")
	e.waitForNames("rollouts")
	mine.waitFor(weights(100, 0))
}
