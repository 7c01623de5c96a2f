// Package oidcprovider runs ZITADEL's certified OpenID provider on loopback, with the login page and storage of its example.
package oidcprovider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// The provider has one client, and every user has the same password.
const (
	ClientID     = "ballast"
	ClientSecret = "client-secret-of-the-test"
	Password     = "password-of-the-test"
)

// Unverified is the one user whose email is not verified.
const Unverified = "unverified"

// Start returns a provider that sends people back to one address. It knows every user: NAME has the email
// NAME@example.com, and is in the group NAMEs. listen is (*httptest.Server).Start or StartTLS.
func Start(t testing.TB, listen func(*httptest.Server), redirectURI string) *httptest.Server {
	server := httptest.NewUnstartedServer(nil)
	// The issuer is the server's URL, which is known once it listens.
	handler := sync.OnceValue(func() http.Handler {
		clients := map[string]*storage.Client{ClientID: storage.WebClient(ClientID, ClientSecret, redirectURI)}
		return exampleop.SetupServer(server.URL, withClaims{storage.NewStorageWithClients(users{}, clients)}, slog.New(slog.DiscardHandler), false)
	})
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { handler().ServeHTTP(w, request) })
	listen(server)
	t.Cleanup(server.Close)
	return server
}

// APIServerFlags make an API server trust a provider, as the manual advises. NAME is then oidc:NAME@example.com, in the group oidc:NAMEs.
func APIServerFlags(issuer, caFile string) []string {
	return []string{
		"--oidc-issuer-url=" + issuer, "--oidc-client-id=" + ClientID, "--oidc-ca-file=" + caFile,
		"--oidc-username-claim=email", "--oidc-username-prefix=oidc:", "--oidc-groups-claim=groups", "--oidc-groups-prefix=oidc:",
	}
}

type users struct{}

func (users) ExampleClientID() string                       { return ClientID }
func (u users) GetUserByUsername(name string) *storage.User { return u.GetUserByID(name) }
func (users) GetUserByID(name string) *storage.User {
	return &storage.User{ID: name, Username: name, Password: Password}
}

// withClaims puts into the ID token what the API server reads there.
type withClaims struct{ *storage.Storage }

func (withClaims) SetUserinfoFromRequest(_ context.Context, info *oidc.UserInfo, request op.IDTokenRequest, _ []string) error {
	name := request.GetSubject()
	info.Subject, info.Email = name, name+"@example.com"
	info.AppendClaims("email_verified", name != Unverified)
	info.AppendClaims("groups", []string{name + "s"})
	return nil
}

// SignIn opens a page as a browser does, and fills in the login page that it leads to. It returns the last answer, without its body.
func SignIn(browser *http.Client, page, user string) (*http.Response, error) {
	request, err := http.NewRequest(http.MethodGet, page, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/html")
	response, err := browser.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	login := response.Request.URL
	if err := errors.Join(err, response.Body.Close()); err != nil || !strings.HasPrefix(login.Path, "/login/") {
		return nil, errors.Join(err, fmt.Errorf("%s is not the login page: %s", login, body))
	}
	response, err = browser.PostForm(login.String(), url.Values{"id": {login.Query().Get("authRequestID")}, "username": {user}, "password": {Password}})
	if err != nil {
		return nil, err
	}
	return response, response.Body.Close()
}
