package signin

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	sessionCookie = "session"
	// sessionLimit ends a session however often its token is renewed.
	sessionLimit = 12 * time.Hour
	// renewalLead leaves a command time to finish with the token that it began with.
	renewalLead = 2 * time.Minute
	// renewalMemory is how long requests that still carry the old cookie get the same answer. A refresh token may work only once.
	renewalMemory = 30 * time.Second
)

// Session is a person who has signed in.
type Session struct {
	// Name is for the page's header. The name in the history is the API server's.
	Name                  string
	IDToken, RefreshToken string
	// RenewAt and Expires are the ID token's, and Ends is the session's.
	RenewAt, Expires, Ends time.Time
}

type sessionKey struct{}

// SessionOf returns the session of a request that has passed a Gate, and for any other the zero value.
func SessionOf(request *http.Request) Session {
	session, _ := request.Context().Value(sessionKey{}).(Session)
	return session
}

// session reads the cookie, and renews it if that is due. If that fails, the old token serves for as long as it lasts.
func (g *Gate) session(w http.ResponseWriter, request *http.Request) (session Session, ok bool) {
	if !g.cookies.get(request, sessionCookie, &session, g.now()) {
		return Session{}, false
	}
	// A command does not wait for the provider while its token is good.
	due := session.RenewAt
	if request.Method == http.MethodPost {
		due = session.Expires
	}
	if session.RefreshToken != "" && !g.now().Before(due) {
		if renewed, err := g.renewOnce(session); err == nil && g.cookies.set(w, request, sessionCookie, renewed, renewed.Ends) == nil {
			session = renewed
		}
	}
	return session, g.now().Before(session.Expires)
}

func (g *Gate) renewOnce(old Session) (Session, error) {
	renewal, _ := g.renewals.LoadOrStore(old.IDToken, sync.OnceValues(func() (Session, error) {
		defer time.AfterFunc(renewalMemory, func() { g.renewals.Delete(old.IDToken) })
		renewed, err := g.renew(context.Background(), old)
		if err != nil {
			slog.Warn("A session could not be renewed", "name", old.Name, "error", err)
		}
		return renewed, err
	}))
	return renewal.(func() (Session, error))()
}

func (g *Gate) renew(ctx context.Context, old Session) (Session, error) {
	client, err := g.oauth(ctx)
	if err != nil {
		return Session{}, err
	}
	tokens, err := client.TokenSource(oidc.ClientContext(ctx, g.client), &oauth2.Token{RefreshToken: old.RefreshToken}).Token()
	if err != nil {
		return Session{}, err
	}
	renewed, _, err := g.verify(ctx, tokens, old.Ends)
	return renewed, err
}

// verify checks the ID token's signature, issuer, audience and expiry.
func (g *Gate) verify(ctx context.Context, tokens *oauth2.Token, ends time.Time) (session Session, nonce string, err error) {
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return Session{}, "", errors.New("the provider has sent no ID token")
	}
	token, err := g.provider.Load().Verifier(&oidc.Config{ClientID: g.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return Session{}, "", err
	}
	var claims struct {
		Email    string `json:"email"`
		Username string `json:"preferred_username"`
	}
	err = token.Claims(&claims)
	return Session{
		Name: cmp.Or(claims.Email, claims.Username, token.Subject), IDToken: raw, RefreshToken: tokens.RefreshToken,
		RenewAt: token.Expiry.Add(-min(renewalLead, time.Until(token.Expiry)/2)), Expires: token.Expiry, Ends: ends,
	}, token.Nonce, err
}
