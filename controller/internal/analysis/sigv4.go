package analysis

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/smithy-go/aws-http-auth/sigv4"
	v4 "github.com/aws/smithy-go/aws-http-auth/v4"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// managedPrometheus is the name for which Amazon Managed Service for Prometheus is signed.
const managedPrometheus = "aps"

// signed returns a client for an address that the author has chosen. With shared keys that must be AWS's Prometheus,
// since a signed request carries their token, and acts with all their rights.
func (q *query) signed(ctx context.Context, client http.Client, options v1alpha1.HTTPOptions) (http.Client, error) {
	auth := options.Authentication.Sigv4
	session, err := q.awsSession(ctx, auth.AWSAccess)
	if err != nil {
		return client, err
	}
	service := cmp.Or(auth.Service, managedPrometheus)
	if client = session.signing(client, service); !session.shared {
		return client, nil
	}
	endpoint, err := session.endpoint("AMP", "aps-workspaces")
	if err != nil {
		return client, err
	}
	steers := func(header v1alpha1.HTTPHeader) bool {
		return strings.EqualFold(header.Key, "Host") || strings.HasPrefix(strings.ToLower(header.Key), "x-amz")
	}
	refusal := fmt.Errorf("%s signs only prometheus queries to %s, without insecure and the headers Host and X-Amz-*: for others, put your own keys into a Secret", session.source, endpoint)
	if q.metric.Provider.Prometheus == nil || service != managedPrometheus || options.Insecure || slices.ContainsFunc(options.Headers, steers) {
		return client, refusal
	}
	only, _ := url.Parse(endpoint) // checkURL has passed it
	client.Transport = oneServer{client.Transport, only, refusal}
	return client, nil
}

// oneServer refuses every other, also after a redirect.
type oneServer struct {
	next    http.RoundTripper
	only    *url.URL
	refusal error
}

func (t oneServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != t.only.Scheme || request.URL.Host != t.only.Host {
		return nil, t.refusal
	}
	return t.next.RoundTrip(request)
}

func (s awsSession) signing(client http.Client, service string) http.Client {
	client.Transport = signingTransport{client.Transport, sigv4.SignRequestInput{Credentials: s.keys, Service: service, Region: s.region}}
	return client
}

type signingTransport struct {
	next  http.RoundTripper
	input sigv4.SignRequestInput
}

func (t signingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	var body []byte
	if request.Body != nil && request.Body != http.NoBody {
		var err error
		if body, err = io.ReadAll(request.Body); errors.Join(err, request.Body.Close()) != nil {
			return nil, errors.New("cannot read the request's body to sign it")
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	// A space is signed as %20, and not every service takes + for one.
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, "+", "%20")
	hash := sha256.Sum256(body)
	t.input.Request, t.input.PayloadHash = request, hash[:]
	if err := sigv4.New(func(o *v4.SignerOptions) { o.HeaderRules = requiredHeaders{} }).SignRequest(&t.input); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(request)
}

// requiredHeaders are those that AWS wants signed. The library leaves out Content-Type.
type requiredHeaders struct{}

func (requiredHeaders) IsSigned(name string) bool {
	return name == "host" || name == "content-type" || strings.HasPrefix(name, "x-amz-")
}
