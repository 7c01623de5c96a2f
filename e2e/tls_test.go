package e2e

import (
	"errors"
	"io"
	"net/http"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func (e *env) waitForHTTPS(client *http.Client, url, version string) {
	e.Helper()
	e.eventually(func() error {
		request, err := http.NewRequestWithContext(e.ctx, http.MethodGet, url, nil)
		e.must(err)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, response.Body)
		got := response.Header.Get(sandbox.HeaderVersion)
		return errors.Join(err, response.Body.Close(), unless(got == version, "%s: got %s from %q, want %s", url, response.Status, got, version))
	})
}

func TestHTTPSReachesEachRevisionAndOutlivesARestartOfSkipper(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		e.startController("--cluster-domain=" + e.domain)
		roots, err := e.CreateTLSSecret(e.ctx, e.namespace, "shop-tls", "*."+e.domain)
		e.must(err)
		skipper, err := e.StartTLSSkipper(e.namespace)
		e.must(err)
		e.Cleanup(skipper.Kill)
		client := skipper.Client(roots)

		modifiers := []string{quick, replicas(2)}
		if route == onRouteGroup {
			modifiers = append(modifiers, onRouteGroup, "routegroup: {tls: [{hosts: [shop.example.org], secretName: shop-tls}]}")
		}
		r := e.rolloutFromExample("tls-and-paths.yaml", modifiers...)
		r.startLoadOf(sandbox.Load{URL: "/api"})
		e.waitForHTTPS(client, "https://"+r.host+"/api", "v1")

		r.setImage("v2")
		r.waitForPause(1)
		e.must(skipper.Restart())
		e.waitForHTTPS(client, "https://"+r.host+"/healthz", "v2")
		e.waitForHTTPS(client, "https://shop-v2."+e.domain+"/api", "v2")
	})
}
