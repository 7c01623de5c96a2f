package e2e

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/controller/manifests"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
)

func TestAReleaseIsSteeredThroughTheDashboard(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(20), hold, weight(50), hold))
	r.startLoad()
	site := e.startDashboard()
	path := "/rollouts/up/" + e.namespace + "/shop"
	page := e.followDashboard(site + "/live" + path)
	command := func(form url.Values, status int, says string) {
		t.Helper()
		e.post(http.DefaultClient, site+path, form, status, says)
	}

	r.setImage("v2")
	first := page("step 2/4", "v2: 20%", `value="promote"`, "goes from 20% to 50%, and waits there for a promote")
	if answer := e.fetch(site[:strings.LastIndexByte(site, '/')] + path); !strings.Contains(answer, "lacks the dashboard's token") {
		t.Errorf("without the token the dashboard answers %s", answer)
	}
	e.followDashboard(site+"/live/")("Cannot read down", "v2 <b>20%", "step 1/4", "shop:v1", "shop:v2")
	command(pressed("promote", first, "reason", "fine"), http.StatusOK, "promoted")
	second := page("step 4/4", "v2: 50%", `value="promote"`)
	command(pressed("promote", first), http.StatusConflict, "promote by admin: fine") // a second click on the page as it was

	command(pressed("set-weight", second, "revision", r.get().Status.CurrentPodHash, "weight", "62,5"), http.StatusOK, "62.5%")
	r.waitForWeights(shares{"v1": 37.5, "v2": 62.5})
	command(pressed("hand-back", page("v2: 62.5%", "spec.traffic holds rev 2 · v2", "stays at 62.5%, and waits there")), http.StatusOK, "follows its steps")
	r.waitFor("the steps to keep the weight", func(s v1alpha1.RolloutStatus) bool {
		return !s.ManualTraffic && len(s.PauseConditions) > 0 && weightsOf(s)["v2"] == 62.5
	})

	r.cli("pause shop")
	command(pressed("resume", page(`value="resume"`)), http.StatusOK, "resumed")

	command(pressed("abort", first), http.StatusOK, "aborted") // at any step of its release
	r.waitForWeights(shares{"v1": 100})
	withdrawn := page("Degraded", `value="retry"`, "goes from 0% to 20%")
	command(pressed("retry", withdrawn), http.StatusOK, "retried")
	page("step 2/4", `value="promote"`)

	r.cli("set image shop app=shop:v3") // which keeps the version
	third := page("step 2/4", "rev 3 · v2: 20%", `value="promote"`)
	command(pressed("abort", withdrawn), http.StatusConflict, "set-image by admin; its latest revision is now rev 3 · v2 (shop:v3)")
	command(pressed("promote", third), http.StatusOK, "promoted")
	command(pressed("promote", page("step 4/4", `value="promote"`, "from 50% to 100%, and becomes stable")), http.StatusOK, "promoted")
	page("Healthy", "promotion", "rev 3 · v2: 100%")
	r.expectShares(shares{"v3": 100})
}

func TestASharedDashboardGivesEachPersonTheirOwnRights(t *testing.T) {
	// The proxy stands for what ends TLS before the Ingress. It takes the two replicas in turn.
	var replicas [2]string
	var turn atomic.Int32
	front := httptest.NewUnstartedServer(&httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(request *httputil.ProxyRequest) {
		request.SetURL(&url.URL{Scheme: "http", Host: replicas[turn.Add(1)%2]})
	}})
	t.Cleanup(front.Close)
	site := "https://" + front.Listener.Addr().String() + "/tools/ballast"
	provider := oidcprovider.Start(t, (*httptest.Server).StartTLS, site+"/callback")
	trusted := filepath.Join(t.TempDir(), "ca.crt")
	if err := os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: provider.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	e := newEnvOnOwnCluster(t, sandbox.Options{NoRouteGroups: true, APIServerFlags: oidcprovider.APIServerFlags(provider.URL, trusted)})
	e.startController()
	r := e.rollout(steps(weight(20), hold, weight(50), hold))
	e.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: devs}, roleRef: {kind: ClusterRole, name: edit}, subjects: [{kind: Group, name: "oidc:devs"}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: viewers}, roleRef: {kind: ClusterRole, name: view},
  subjects: [{kind: User, name: "oidc:auditor@example.com"}, {kind: User, name: "oidc:unverified@example.com"}]}`)
	r.setImage("v2")

	// The replicas have the arguments and the rights of the pods that install makes, at another address.
	e.install("--dashboard-url=https://ballast.example.org/tools/ballast", "--dashboard-oidc-issuer="+provider.URL, "--dashboard-oidc-client-id="+oidcprovider.ClientID)
	var pods *corev1.PodList
	e.eventually(func() (err error) {
		pods, err = e.Client.CoreV1().Pods(manifests.Namespace).List(e.ctx, metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=ballast-dashboard"})
		return cmp.Or(err, unless(len(pods.Items) == len(replicas), "%d of the dashboard's pods were admitted", len(pods.Items)))
	})
	const account = "system:serviceaccount:" + manifests.Namespace + ":ballast-dashboard"
	e.expectRights(account, e.namespace, "watch rollouts.ballast.dev", "!patch rollouts.ballast.dev/status", "!patch rollouts.ballast.dev", "!get secrets", "!impersonate users")
	e.expectRights("oidc:auditor@example.com", e.namespace, "list rollouts.ballast.dev")
	kubeconfig, err := e.ServiceAccountKubeconfig(e.ctx, manifests.Namespace, pods.Items[0].Spec.ServiceAccountName)
	e.must(err)
	for i, pod := range pods.Items {
		replicas[i], err = e.FreeAddress()
		e.must(err)
		args := strings.NewReplacer("=:3100", "="+replicas[i], "https://ballast.example.org/tools/ballast", site).Replace(strings.Join(pod.Spec.Containers[0].Args, " "))
		process, err := e.Sandbox.Run(sandbox.Command{Path: ballastProgram, Args: append(strings.Fields(args), "--kubeconfig="+kubeconfig), Env: []string{
			"BALLAST_DASHBOARD_SESSION_KEY=" + strings.Repeat("k", 32), "BALLAST_DASHBOARD_CLIENT_SECRET=\ufeff" + oidcprovider.ClientSecret + "\r\n", "SSL_CERT_DIR=" + filepath.Dir(trusted),
		}})
		e.must(err)
		e.Cleanup(process.Kill)
		e.eventually(func() error {
			return unless(strings.Contains(process.Log(), "dashboard at "+site), "it says %s", process.Log())
		})
	}
	front.StartTLS()
	signIn := func(user string) *http.Client {
		jar, err := cookiejar.New(nil)
		e.must(err)
		browser := &http.Client{Transport: front.Client().Transport, Jar: jar}
		_, err = oidcprovider.SignIn(browser, site, user)
		e.must(err)
		return browser
	}
	dev, auditor, outsider := signIn("dev"), signIn("auditor"), signIn("outsider")
	path := "/rollouts/sandbox/" + e.namespace + "/shop"
	devsPage, auditorsPage := e.followDashboardAs(dev, site+"/live"+path), e.followDashboardAs(auditor, site+"/live"+path)

	promote := pressed("promote", devsPage("step 2/4", `value="promote"`), "reason", "fine")
	if page := auditorsPage("step 2/4", "only view"); strings.Contains(page, `name="command"`) {
		t.Errorf("someone who may only view is offered commands: %s", page)
	}
	e.followDashboardAs(outsider, site+"/live/")("No Rollouts that you may see")
	e.followDashboardAs(outsider, site+"/live"+path)("There is no Rollout")
	e.followDashboardAs(signIn(oidcprovider.Unverified), site+"/live/")("does not accept your sign-in", "Nothing to show")
	e.post(front.Client(), site+path, promote, http.StatusUnauthorized, "not signed in")
	e.post(outsider, site+path, promote, http.StatusForbidden, "cannot get")
	e.post(auditor, site+path, promote, http.StatusForbidden, `cannot patch resource "rollouts/status"`)
	e.post(dev, site+path, promote, http.StatusOK, "promoted")
	e.post(dev, site+path, promote, http.StatusConflict, "promote by oidc:dev@example.com: fine")
	auditorsPage("v2: 50%", "by oidc:dev@example.com")
	e.followDashboardAs(auditor, site+"/live/switches?user=dev@")("20% →</span> <b>50%")
	if commands := r.waitForPause(3).Commands; len(commands) != 1 || commands[0].User != "oidc:dev@example.com" {
		t.Errorf("the commands are %+v", commands)
	}

	e.delete("rolebindings", "viewers")
	auditorsPage("There is no Rollout")

	if output := e.install(); !strings.Contains(output, "ingress/ballast-dashboard deleted") {
		t.Errorf("an install without the dashboard says %s", output)
	}
	e.expectRights(account, e.namespace, "!watch rollouts.ballast.dev")
}

var seenOnPage = regexp.MustCompile(`data-seen="([^"]+)"`)

// pressed is the form that a page sends for a button. More fields follow as names and values.
func pressed(command, html string, fields ...string) url.Values {
	form := url.Values{"command": {command}, "seen": seenOnPage.FindStringSubmatch(html)[1:]}
	for pair := range slices.Chunk(fields, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}

func (e *env) post(browser *http.Client, page string, form url.Values, status int, says string) {
	e.Helper()
	response, err := browser.PostForm(page, form)
	e.must(err)
	answer, err := io.ReadAll(response.Body)
	e.must(errors.Join(err, response.Body.Close(), unless(response.StatusCode == status && strings.Contains(string(answer), says), "%v: %s: %s", form, response.Status, answer)))
}

// startDashboard serves the test's namespace from two contexts: up is its cluster, and down only fails.
func (e *env) startDashboard() (site string) {
	e.Helper()
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	e.Cleanup(down.Close)
	kubeconfig := e.kubeconfigWith(map[string]string{"down": down.URL})

	process, site, err := e.StartDashboard(e.ctx, ballastProgram, "--kubeconfig="+kubeconfig, "--context=down", "--context=up", "--namespace="+e.namespace)
	e.must(err)
	e.Cleanup(process.Kill)
	return site
}

// followDashboard opens a page's stream, as a browser does. The function that it returns waits for an
// update that holds all the texts.
func (e *env) followDashboard(stream string) func(texts ...string) (html string) {
	e.Helper()
	return e.followDashboardAs(http.DefaultClient, stream)
}

func (e *env) followDashboardAs(browser *http.Client, stream string) func(texts ...string) (html string) {
	e.Helper()
	ctx, cancel := context.WithCancel(e.ctx)
	e.Cleanup(cancel)
	open := func() *bufio.Reader {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, stream, nil)
		e.must(err)
		response, err := browser.Do(request)
		e.must(err)
		e.Cleanup(func() { _ = response.Body.Close() })
		return bufio.NewReader(response.Body)
	}
	lines := open()

	return func(texts ...string) (html string) {
		e.Helper()
		defer time.AfterFunc(patience, cancel).Stop()
		for slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(html, text) }) {
			line, err := lines.ReadString('\n')
			e.must(unless(err == nil, "%v before the page showed all of %q:\n%s", err, texts, html))
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				e.must(json.Unmarshal([]byte(data), &html))
			} else if line == "event: renew\n" {
				lines = open()
			}
		}
		return html
	}
}
