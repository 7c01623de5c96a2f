package analysis

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// client returns an HTTP client that sends a provider's headers and credentials.
func (q *query) client(ctx context.Context, options v1alpha1.HTTPOptions) (*http.Client, error) {
	client := *q.verified
	if options.Insecure {
		client = *q.insecure
	}
	headers := http.Header{}
	for _, header := range options.Headers {
		headers.Add(header.Key, header.Value)
	}
	switch auth := options.Authentication; {
	case auth == nil:
	case auth.BasicAuth != nil:
		q.secrets = append(q.secrets, auth.BasicAuth.Password)
		headers.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(auth.BasicAuth.Username+":"+auth.BasicAuth.Password)))
	case auth.OAuth2 != nil:
		token, err := q.token(ctx, auth.OAuth2)
		if err != nil {
			return nil, err
		}
		headers.Set("Authorization", "Bearer "+token)
	case auth.Sigv4 != nil:
		var err error
		if client, err = q.signed(ctx, client, options); err != nil {
			return nil, err
		}
	}
	client.Transport = headerTransport{client.Transport, headers}
	return q.pace.paced(client), nil
}

func (q *query) token(ctx context.Context, auth *v1alpha1.OAuth2) (string, error) {
	q.secrets = append(q.secrets, auth.ClientSecret)
	if err := checkURL("tokenUrl", auth.TokenURL); err != nil {
		return "", err
	}
	config := clientcredentials.Config{ClientID: auth.ClientID, ClientSecret: auth.ClientSecret, TokenURL: auth.TokenURL, Scopes: auth.Scopes}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, q.pace.paced(*q.verified)))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return "", fmt.Errorf("tokenUrl answered %d %s", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return "", fmt.Errorf("getting a token: %w", outbound.Cause(err))
	}
	q.secrets = append(q.secrets, token.AccessToken)
	return token.AccessToken, nil
}

type headerTransport struct {
	next    http.RoundTripper
	headers http.Header
}

func (t headerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for key, values := range t.headers {
		request.Header[key] = values
	}
	if host := t.headers.Get("Host"); host != "" {
		request.Host = host
	}
	return t.next.RoundTrip(request)
}

// checkURL gives no details, since the parser's would quote pieces of a secret.
func checkURL(field, text string) error {
	if parsed, err := url.Parse(text); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%s is not a valid URL that starts with http:// or https://", field)
	}
	return nil
}
