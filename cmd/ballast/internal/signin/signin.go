// Package signin lets people sign in with OpenID Connect, and keeps their ID token in a cookie.
//
// It gives nobody a right. The token goes to the API server, which decides who that is and what they may do.
package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	// loginTimeout is how long a person has at the provider's pages.
	loginTimeout    = 10 * time.Minute
	providerTimeout = 10 * time.Second
)

// Gate lets only those pass who have signed in. It stores nothing, so any replica with the same Config serves any session.
type Gate struct {
	config   Config
	origin   string
	root     string
	cookies  cookies
	client   *http.Client
	provider atomic.Pointer[oidc.Provider]
	renewals sync.Map // ID token to func() (Session, error)
	now      func() time.Time
}

// New makes no request, so sessions outlive a restart while the provider is down.
func New(config Config) (*Gate, error) {
	address, err := config.Address()
	if err != nil {
		return nil, err
	}
	cookies, err := newCookies(address, config.SessionKey)
	return &Gate{
		config: config, origin: address.Scheme + "://" + address.Host, root: address.Path, cookies: cookies,
		client: &http.Client{Timeout: providerTimeout}, now: time.Now,
	}, err
}

// Root is the path of the first page. It ends in a slash.
func (g *Gate) Root() string { return g.root }

// URL is the address of the first page.
func (g *Gate) URL() string { return g.origin + g.root }

// Protect passes on the requests that have a session, which SessionOf then returns.
func (g *Gate) Protect(next http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+g.root+"callback", g.finishLogin)
	mux.HandleFunc("POST "+g.root+"sign-out", func(w http.ResponseWriter, request *http.Request) {
		g.cookies.remove(w, request, sessionCookie)
		g.tell(w, http.StatusOK, "You have signed out of the dashboard. You may still be signed in at your provider.")
	})
	mux.HandleFunc(g.root, func(w http.ResponseWriter, request *http.Request) {
		switch session, ok := g.session(w, request); {
		case ok:
			next.ServeHTTP(w, request.WithContext(context.WithValue(request.Context(), sessionKey{}, session)))
		case request.Method == http.MethodGet && strings.Contains(request.Header.Get("Accept"), "text/html"):
			g.beginLogin(w, request)
		default:
			http.Error(w, "nothing was done: you are not signed in; load the page again", http.StatusUnauthorized)
		}
	})
	return mux
}

// login ties the provider's answer to the browser that has asked for it. Each has a cookie of its own, so tabs do not disturb each other.
type login struct {
	Nonce, Verifier string
	// Page is the path and query to return to.
	Page string
}

func loginCookie(state string) string { return "login-" + state }

func (g *Gate) beginLogin(w http.ResponseWriter, request *http.Request) {
	client, err := g.oauth(request.Context())
	if err != nil {
		g.fail(w, http.StatusBadGateway, "The sign-in provider does not answer as it should.", err)
		return
	}
	state, l := rand.Text(), login{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Page: request.URL.RequestURI()}
	if err := g.cookies.set(w, request, loginCookie(state), l, g.now().Add(loginTimeout)); err != nil {
		g.fail(w, http.StatusRequestURITooLong, "This address is too long.", err)
		return
	}
	http.Redirect(w, request, client.AuthCodeURL(state, oidc.Nonce(l.Nonce), oauth2.S256ChallengeOption(l.Verifier)), http.StatusSeeOther)
}

func (g *Gate) finishLogin(w http.ResponseWriter, request *http.Request) {
	var l login
	query := request.URL.Query()
	name := loginCookie(query.Get("state"))
	if !g.cookies.get(request, name, &l, g.now()) {
		g.tell(w, http.StatusBadRequest, "This sign-in has taken too long, or has begun in another browser or under another address.")
		return
	}
	g.cookies.remove(w, request, name)
	if query.Has("error") {
		g.tell(w, http.StatusForbidden, "The provider has refused: "+cmp.Or(query.Get("error_description"), query.Get("error")))
		return
	}
	session, err := g.redeem(request.Context(), query.Get("code"), l)
	if err == nil {
		err = g.cookies.set(w, request, sessionCookie, session, session.Ends)
	}
	if err != nil {
		g.fail(w, http.StatusBadGateway, "The provider's answer cannot be used.", err)
		return
	}
	// With the origin before it, no path leads to another site.
	http.Redirect(w, request, g.origin+l.Page, http.StatusSeeOther)
}

func (g *Gate) redeem(ctx context.Context, code string, l login) (Session, error) {
	client, err := g.oauth(ctx)
	if err != nil {
		return Session{}, err
	}
	tokens, err := client.Exchange(oidc.ClientContext(ctx, g.client), code, oauth2.VerifierOption(l.Verifier))
	if err != nil {
		return Session{}, err
	}
	session, nonce, err := g.verify(ctx, tokens, g.now().Add(sessionLimit))
	if err == nil && nonce != l.Nonce {
		err = errors.New("the ID token is for another sign-in: its nonce differs")
	}
	return session, err
}

// oauth reads the provider's addresses at its first success.
func (g *Gate) oauth(ctx context.Context) (*oauth2.Config, error) {
	if g.provider.Load() == nil {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, g.client), g.config.Issuer)
		if err != nil {
			return nil, fmt.Errorf("reading the configuration of %s: %w", g.config.Issuer, err)
		}
		g.provider.Store(provider)
	}
	return &oauth2.Config{
		ClientID: g.config.ClientID, ClientSecret: g.config.ClientSecret, Endpoint: g.provider.Load().Endpoint(),
		RedirectURL: g.URL() + "callback", Scopes: g.config.scopes(),
	}, nil
}

// fail keeps the cause from someone who has not signed in.
func (g *Gate) fail(w http.ResponseWriter, status int, text string, cause error) {
	slog.Warn("A sign-in has failed", "error", cause)
	g.tell(w, status, text+" The dashboard's log says why.")
}

const notice = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<title>Ballast</title><h1>Ballast</h1><p>%s</p><p><a href="%s">Sign in</a></p></html>
`

func (g *Gate) tell(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, notice, html.EscapeString(text), html.EscapeString(g.URL())) // fails only if the browser has gone
}
