package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// A browser keeps 4,096 bytes for a cookie, and a token with many groups has more. So a value comes in parts.
const (
	partSize = 3800
	maxParts = 4
)

// cookies holds values in the browser, which can neither read nor change them.
type cookies struct {
	address *url.URL
	seal    cipher.AEAD
}

type envelope struct {
	Expires time.Time
	Value   any
}

func newCookies(address *url.URL, secret string) (cookies, error) {
	if len(secret) < minKeyLength {
		return cookies{}, ErrWeakKey
	}
	key := sha256.Sum256([]byte(secret))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return cookies{}, err
	}
	seal, err := cipher.NewGCMWithRandomNonce(block)
	return cookies{address, seal}, err
}

// part has the strictest prefix that the address allows. With __Host-, no other host of the domain can plant the cookie.
func (c cookies) part(name string, index int) *http.Cookie {
	secure, prefix := c.address.Scheme == "https", ""
	if secure && c.address.Path == "/" {
		prefix = "__Host-"
	} else if secure {
		prefix = "__Secure-"
	}
	return &http.Cookie{
		Name: fmt.Sprintf("%sballast-%s-%d", prefix, name, index),
		Path: c.address.Path, Secure: secure, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
}

// purpose keeps a value from being used under another name, or at another dashboard with the same key.
func (c cookies) purpose(name string) []byte { return []byte(c.address.String() + " " + name) }

func (c cookies) set(w http.ResponseWriter, request *http.Request, name string, value any, expires time.Time) error {
	plain, err := json.Marshal(envelope{expires, value})
	if err != nil {
		return err
	}
	sealed := base64.RawURLEncoding.AppendEncode(nil, c.seal.Seal(nil, nil, plain, c.purpose(name)))
	parts := slices.Collect(slices.Chunk(sealed, partSize))
	if len(parts) > maxParts {
		return fmt.Errorf("the cookie would have %d bytes, and %d fit; have the provider put fewer groups into the ID token", len(sealed), maxParts*partSize)
	}
	for i, text := range parts {
		cookie := c.part(name, i)
		cookie.Value, cookie.MaxAge = string(text), int(time.Until(expires).Seconds())
		http.SetCookie(w, cookie)
	}
	c.removeFrom(w, request, name, len(parts))
	return nil
}

// get reports whether the request has a value that was set under this name, and has not expired.
func (c cookies) get(request *http.Request, name string, value any, now time.Time) bool {
	var text string
	for i := range maxParts {
		if cookie, err := request.Cookie(c.part(name, i).Name); err == nil {
			text += cookie.Value
		}
	}
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return false
	}
	plain, err := c.seal.Open(nil, nil, sealed, c.purpose(name))
	opened := envelope{Value: value}
	return err == nil && json.Unmarshal(plain, &opened) == nil && now.Before(opened.Expires)
}

func (c cookies) remove(w http.ResponseWriter, request *http.Request, name string) {
	c.removeFrom(w, request, name, 0)
}

func (c cookies) removeFrom(w http.ResponseWriter, request *http.Request, name string, first int) {
	for i := first; i < maxParts; i++ {
		if cookie := c.part(name, i); len(request.CookiesNamed(cookie.Name)) > 0 {
			cookie.MaxAge = -1
			http.SetCookie(w, cookie)
		}
	}
}
