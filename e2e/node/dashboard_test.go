package node

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
)

const (
	dashboardHost = "tools.example.org"
	dashboardURL  = "https://" + dashboardHost + "/ballast"
)

// provider is an OpenID provider that pods can reach, under a certificate authority of its own.
type provider struct {
	url, caFile string
	transport   http.RoundTripper
}

func startProvider(t *testing.T) provider {
	chain, key, err := cert.GenerateSelfSignedCertKey(nodeIP, nil, nil)
	must(t, err)
	pair, err := tls.X509KeyPair(chain, key)
	must(t, err)
	server := oidcprovider.Start(t, func(server *httptest.Server) {
		must(t, server.Listener.Close())
		server.Listener, err = net.Listen("tcp", nodeIP+":0")
		must(t, err)
		server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
		server.StartTLS()
	}, dashboardURL+"/callback")

	roots, caFile := x509.NewCertPool(), filepath.Join(t.TempDir(), "ca.crt")
	roots.AppendCertsFromPEM(chain)
	must(t, os.WriteFile(caFile, chain, 0o600))
	return provider{server.URL, caFile, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

// promoteInDashboard sets a shared dashboard up in the manual's order, and uses it through Skipper.
func (s shop) promoteInDashboard(t *testing.T) {
	s.installBallast(t, "--dashboard-url="+dashboardURL, "--dashboard-oidc-issuer="+s.provider.url, "--dashboard-oidc-client-id="+oidcprovider.ClientID)
	s.kubectl(t, "--namespace=ballast-system", "create", "secret", "generic", "ballast-dashboard", "--from-file=ca.crt="+s.provider.caFile,
		"--from-literal=session-key="+rand.Text()+rand.Text()+"\n", "--from-literal=client-secret="+oidcprovider.ClientSecret+"\n")
	s.kubectl(t, "--namespace="+s.namespace, "create", "rolebinding", "devs", "--clusterrole=edit", "--group=oidc:devs")
	s.kubectl(t, "--namespace="+s.namespace, "create", "rolebinding", "auditors", "--clusterrole=view", "--group=oidc:auditors")
	s.command(t, "set", "image", "shop", "app=localhost/shop:v2")
	s.waitForPhase(t, v1alpha1.Paused)
	s.waitForPods(t, "ballast-system", 4)

	dev, auditor := s.signIn(t, "dev"), s.signIn(t, "auditor")
	path := "/rollouts/in-cluster/" + s.namespace + "/shop"
	auditorsPage := followPage(t, auditor, path)
	auditorsPage("you may only view")
	seen := regexp.MustCompile(`data-seen="([^"]+)"`).FindStringSubmatch(followPage(t, dev, path)(`value="promote"`))
	for _, press := range []struct {
		browser *http.Client
		says    string
	}{{auditor, "you lack the right"}, {dev, "rollout shop promoted"}} {
		response, err := press.browser.PostForm(dashboardURL+path, url.Values{"command": {"promote"}, "seen": seen[1:]})
		must(t, err)
		answer, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		if !strings.Contains(string(answer), press.says) {
			t.Fatalf("want %q, got %s: %s", press.says, response.Status, answer)
		}
	}
	auditorsPage("promotion by oidc:dev@example.com")
}

func (c cluster) kubectl(t *testing.T, args ...string) {
	t.Helper()
	_, err := c.Kubectl(t.Context(), args...)
	must(t, err)
}

// loadBalancer ends TLS for the dashboard's host, and passes its requests to a Skipper.
type loadBalancer struct {
	skipper string
	others  http.RoundTripper
}

func (l loadBalancer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host == dashboardHost {
		request = request.Clone(request.Context())
		request.Host = dashboardHost
		request.URL.Scheme, request.URL.Host, _ = strings.Cut(l.skipper, "://")
	}
	return l.others.RoundTrip(request)
}

// signIn tries until Skipper has the dashboard's route.
func (s shop) signIn(t *testing.T, user string) *http.Client {
	jar, err := cookiejar.New(nil)
	must(t, err)
	browser := &http.Client{Jar: jar, Transport: loadBalancer{s.skippers[0], s.provider.transport}}
	eventually(t, func(context.Context) error {
		_, err := oidcprovider.SignIn(browser, dashboardURL, user)
		return err
	})
	return browser
}

// followPage opens a page's stream, as a browser does. The function that it returns waits for an update that holds a text.
func followPage(t *testing.T, browser *http.Client, path string) func(text string) (html string) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	open := func() *bufio.Reader {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, dashboardURL+"/live"+path, nil)
		must(t, err)
		response, err := browser.Do(request)
		must(t, err)
		t.Cleanup(func() { _ = response.Body.Close() })
		return bufio.NewReader(response.Body)
	}
	lines := open()
	return func(text string) (html string) {
		t.Helper()
		for !strings.Contains(html, text) {
			line, err := lines.ReadString('\n')
			if err != nil {
				t.Fatalf("%v before the page showed %q:\n%s%s", err, text, html, line)
			}
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				must(t, json.Unmarshal([]byte(data), &html))
			} else if line == "event: renew\n" {
				lines = open()
			}
		}
		return html
	}
}
