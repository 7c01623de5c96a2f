package signin

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
)

// Config describes the dashboard as a client of a provider.
type Config struct {
	// URL is where people open the dashboard.
	URL              string
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	// Scopes are asked for beside openid. By default they are email and profile.
	Scopes []string
	// SessionKey seals the cookies.
	SessionKey string
}

const minKeyLength = 32

// ErrWeakKey is for a SessionKey that is missing or too short.
var ErrWeakKey = fmt.Errorf("the session key must have %d or more random characters", minKeyLength)

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*/$`)

// Address checks all but the secrets, and returns the URL with a final slash.
func (c Config) Address() (*url.URL, error) {
	if c.URL == "" || c.Issuer == "" || c.ClientID == "" {
		return nil, errors.New("signing in needs all three: the dashboard's URL, the OIDC issuer and the client ID")
	}
	if _, err := parseSecure(c.Issuer); err != nil {
		return nil, fmt.Errorf("the OIDC issuer %w", err)
	}
	address, err := parseSecure(strings.TrimSuffix(c.URL, "/") + "/")
	if err != nil {
		return nil, fmt.Errorf("the dashboard's URL %w", err)
	}
	if !plainPath.MatchString(address.Path) {
		return nil, errors.New("the dashboard's URL may have only letters, digits and - _ . ~ between the slashes of its path")
	}
	return address, nil
}

func parseSecure(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	switch {
	case err != nil, address.Hostname() == "", address.User != nil, strings.ContainsAny(text, "?#"):
		return nil, errors.New("must look like https://HOST or https://HOST/PATH")
	case address.Scheme != "https" && (address.Scheme != "http" || !IsLoopback(address.Host)):
		return nil, errors.New("must begin with https://, since tokens are sent to it; http:// is for loopback only")
	}
	return address, nil
}

// IsLoopback ignores the port, which differs behind a port-forward or an SSH tunnel.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func (c Config) scopes() []string {
	if len(c.Scopes) == 0 {
		return []string{oidc.ScopeOpenID, "email", "profile"}
	}
	return slices.Compact(append([]string{oidc.ScopeOpenID}, c.Scopes...))
}
