package signin

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
)

// site is a page behind a Gate, under a prefix and with TLS. It says whose session it has.
type site struct {
	*testing.T
	server, provider *httptest.Server
	config           Config
	gate             atomic.Pointer[Gate]
	// ahead is added to the Gate's clock.
	ahead atomic.Int64
}

func newSite(t *testing.T, scopes ...string) *site {
	s := &site{T: t}
	s.server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		s.gate.Load().Protect(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			_, _ = fmt.Fprint(w, "hello ", SessionOf(request).Name, " ", SessionOf(request).IDToken)
		})).ServeHTTP(w, request)
	}))
	t.Cleanup(s.server.Close)
	address := s.server.URL + "/tools/ballast"
	s.provider = oidcprovider.Start(t, (*httptest.Server).Start, address+"/callback")
	s.config = Config{
		URL: address, Issuer: s.provider.URL, ClientID: oidcprovider.ClientID, ClientSecret: oidcprovider.ClientSecret,
		Scopes: scopes, SessionKey: strings.Repeat("k", minKeyLength),
	}
	s.restart()
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) restart() {
	gate, err := New(s.config)
	s.must(err)
	gate.now = func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
	s.gate.Store(gate)
}

func (s *site) browser() *http.Client {
	jar, err := cookiejar.New(nil)
	s.must(err)
	return &http.Client{Transport: s.server.Client().Transport, Jar: jar}
}

func (s *site) signedIn() *http.Client {
	s.Helper()
	browser := s.browser()
	_, err := oidcprovider.SignIn(browser, s.config.URL, "dev")
	s.must(err)
	s.expect(browser, s.config.URL+"/", http.StatusOK, "hello dev@example.com")
	return browser
}

func (s *site) expect(browser *http.Client, address string, status int, text string) string {
	s.Helper()
	response, err := browser.Get(address)
	if err != nil {
		s.Error(err)
		return ""
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil || response.StatusCode != status || !strings.Contains(string(body), text) {
		s.Errorf("%s answered %d %s (%v), want %d %s", address, response.StatusCode, body, err, status, text)
	}
	return string(body)
}

// untilCallback signs in, and returns the address to which the provider sends the browser back. change edits the request to the provider.
func (s *site) untilCallback(browser *http.Client, change func(url.Values)) string {
	s.Helper()
	stopping := *browser
	stopping.CheckRedirect = func(request *http.Request, _ []*http.Request) error {
		if query := request.URL.Query(); query.Has("nonce") {
			change(query)
			request.URL.RawQuery = query.Encode()
		} else if query.Has("code") {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := oidcprovider.SignIn(&stopping, s.config.URL+"/", "dev")
	s.must(err)
	return response.Header.Get("Location")
}

func TestASignInReturnsToItsPageOnThisSite(t *testing.T) {
	s := newSite(t)
	for _, page := range []string{"/rollouts/a%2Fb/c?q=x+y", "/?next=//other.example", "/%2Fother.example", "/%5Cother.example"} {
		response, err := oidcprovider.SignIn(s.browser(), s.config.URL+page, "dev")
		s.must(err)
		if got := response.Request.URL.String(); got != s.config.URL+page || response.StatusCode != http.StatusOK {
			t.Errorf("%s has led to %s: %s", page, got, response.Status)
		}
		for _, c := range response.Request.Response.Cookies() {
			if !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Path != "/tools/ballast/" || !strings.HasPrefix(c.Name, "__Secure-") {
				t.Errorf("a cookie is open to others: %s", c)
			}
		}
	}
	s.expect(s.browser(), s.config.URL+"/", http.StatusUnauthorized, "not signed in")
	s.expect(s.signedIn(), s.server.URL+"/tools/", http.StatusNotFound, "")
}

func TestAnAnswerToAnotherSignInGivesNoSession(t *testing.T) {
	s := newSite(t)
	for name, change := range map[string]func(url.Values){
		"state":          func(query url.Values) { query.Set("state", "other") },
		"nonce":          func(query url.Values) { query.Set("nonce", "other") },
		"code_challenge": func(query url.Values) { query.Set("code_challenge", strings.Repeat("A", 43)) },
	} {
		browser, status := s.browser(), http.StatusBadGateway
		if name == "state" {
			status = http.StatusBadRequest
		}
		s.expect(browser, s.untilCallback(browser, change), status, "Sign in")
		s.expect(browser, s.config.URL+"/", http.StatusUnauthorized, "")
	}

	browser, unchanged := s.browser(), func(url.Values) {}
	first, second, late := s.untilCallback(browser, unchanged), s.untilCallback(browser, unchanged), s.untilCallback(browser, unchanged)
	s.expect(s.browser(), first, http.StatusBadRequest, "another browser")
	s.restart() // as if another replica got the answer
	s.expect(browser, first, http.StatusOK, "hello")
	s.expect(browser, first, http.StatusBadRequest, "")
	s.expect(browser, second+"&error=access_denied&error_description=<b>no", http.StatusForbidden, "refused: &lt;b&gt;no")
	s.ahead.Store(int64(loginTimeout))
	s.expect(browser, late, http.StatusBadRequest, "too long")
}

func TestASessionLastsAsLongAsItsTokenAndItsKey(t *testing.T) {
	s := newSite(t)
	browser, leaving, page := s.signedIn(), s.signedIn(), s.config.URL+"/"
	response, err := leaving.PostForm(page+"sign-out", nil)
	s.must(err)
	s.must(response.Body.Close())
	s.expect(leaving, page, http.StatusUnauthorized, "")

	s.provider.Close()
	s.restart()
	s.expect(browser, page, http.StatusOK, "hello")
	if _, err := oidcprovider.SignIn(s.browser(), page, "dev"); err == nil || !strings.Contains(err.Error(), "provider does not answer") {
		t.Errorf("without a provider, signing in gives %v", err)
	}

	s.ahead.Store(int64(time.Hour + time.Second))
	s.expect(browser, page, http.StatusUnauthorized, "")
	s.ahead.Store(0)
	s.config.SessionKey += "new"
	s.restart()
	s.expect(browser, page, http.StatusUnauthorized, "")
}

func TestATokenIsRenewedOnceForAllRequestsThatCarryIt(t *testing.T) {
	s := newSite(t, "email", "offline_access")
	browser, page := s.signedIn(), s.config.URL+"/"
	old := s.expect(browser, page, http.StatusOK, "hello")
	address, err := url.Parse(page)
	s.must(err)

	s.ahead.Store(int64(time.Hour - time.Minute))
	var tabs sync.WaitGroup
	answers := make([]string, 4)
	for i := range answers {
		tab := s.browser()
		tab.Jar.SetCookies(address, browser.Jar.Cookies(address))
		tabs.Go(func() { answers[i] = s.expect(tab, page, http.StatusOK, "hello dev") })
	}
	tabs.Wait()
	for _, answer := range answers {
		if answer == old || answer != answers[0] {
			t.Error("the requests have not all got the same new token")
		}
	}

	// For another replica the refresh token is spent, and the old ID token serves on.
	s.restart()
	s.expect(browser, page, http.StatusOK, old)
	s.ahead.Store(int64(sessionLimit))
	s.expect(browser, page, http.StatusUnauthorized, "")
}

func TestALargeValueComesInPartsAndNoneCanBeChanged(t *testing.T) {
	c, err := newCookies(&url.URL{Scheme: "https", Host: "ballast.example", Path: "/"}, strings.Repeat("k", minKeyLength))
	if err != nil {
		t.Fatal(err)
	}
	large, later := strings.Repeat("group", 1500), time.Now().Add(time.Hour)
	w, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	if c.set(w, request, "a", large+large, later) == nil || c.set(w, request, "a", large, later) != nil {
		t.Fatal("only the value that fits should be set")
	}
	for _, cookie := range w.Result().Cookies() {
		if request.AddCookie(cookie); len(cookie.String()) > 4096 || !strings.HasPrefix(cookie.Name, "__Host-") {
			t.Errorf("%s has %d bytes", cookie.Name, len(cookie.String()))
		}
	}
	var got string
	if !c.get(request, "a", &got, time.Now()) || got != large {
		t.Errorf("%d of %d bytes have come back", len(got), len(large))
	}
	header := request.Header.Get("Cookie")
	for name, changed := range map[string]string{"a": header[:len(header)-8], "b": strings.ReplaceAll(header, "ballast-a-", "ballast-b-")} {
		if request.Header.Set("Cookie", changed); c.get(request, name, &got, time.Now()) {
			t.Errorf("the changed cookie %s was accepted", name)
		}
	}
}

func TestAnUnsafeConfigIsRefused(t *testing.T) {
	for says, change := range map[string]func(*Config){
		"all three":              func(c *Config) { c.ClientID = "" },
		"URL must begin with":    func(c *Config) { c.URL = "http://ballast.example" },
		"issuer must begin with": func(c *Config) { c.Issuer = "http://login.example" },
		"URL must look like":     func(c *Config) { c.URL = "ballast.example" },
		"issuer must look like":  func(c *Config) { c.Issuer += "?a=b" },
		"between the slashes":    func(c *Config) { c.URL += "/{x}" },
		"of its path":            func(c *Config) { c.URL += "/../a" },
		"32 or more":             func(c *Config) { c.SessionKey = "short" },
	} {
		config := Config{URL: "https://ballast.example", Issuer: "https://login.example", ClientID: "a", SessionKey: strings.Repeat("k", minKeyLength)}
		change(&config)
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
