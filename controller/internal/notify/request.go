package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"syscall"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/controller/internal/text"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	timeout = 10 * time.Second
	// The keys of a receiver's Secret.
	urlKey, signingKey = "url", "signingKey"
)

// endpoint is what a receiver's Secret says, and the client to reach it with.
type endpoint struct {
	client              *http.Client
	address, signingKey string
}

var senders = map[v1alpha1.ReceiverType]func(context.Context, endpoint, *message) error{
	v1alpha1.SlackReceiver: sendToSlack, v1alpha1.TeamsReceiver: sendToTeams, v1alpha1.WebhookReceiver: sendToWebhook,
}

// try reads the Secret each time, so that none stays in memory and a mended one is used at once. Its error is fit for an event.
func (s *Sender) try(to destination, m *message) error {
	ctx, cancel := context.WithTimeout(s.ctx, timeout)
	defer cancel()
	send, known := senders[to.kind]
	if !known { // the CRD is newer than the controller
		return errors.New("this version of Ballast does not know that type")
	}
	secret, err := s.Secret(ctx, to.secret)
	if err != nil {
		return outbound.Cause(err)
	}
	e := endpoint{s.Client, text.Setting(secret.Data, urlKey), text.Setting(secret.Data, signingKey)}
	if parsed, err := url.Parse(e.address); err != nil || parsed.Hostname() == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return fmt.Errorf("put an address that begins with https:// or http:// under its key %s", urlKey)
	}
	if err := send(ctx, e, m); err != nil {
		return withoutAddress(err)
	}
	return nil
}

// withoutAddress passes on only errors that are known to name no address. Others quote the URL, the host or the reply.
func withoutAddress(err error) error {
	if reply, ok := errors.AsType[badReply](err); ok {
		return reply
	}
	if refusal, ok := errors.AsType[outbound.Refusal](err); ok {
		return outbound.Refusal{Address: "its address", Why: refusal.Why}
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its host cannot be looked up")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not valid, or not trusted")
	}
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		return number
	}
	switch {
	case errors.Is(err, errSigningKey):
		return errSigningKey
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no reply within %s", timeout)
	case errors.Is(err, context.Canceled):
		return errors.New("the controller has stopped")
	}
	return errors.New("the connection failed")
}

// badReply is one with a status outside 2xx.
type badReply struct {
	status     int
	retryAfter time.Duration
}

func (r badReply) Error() string { return fmt.Sprint("it answered with status ", r.status) }

// final reports whether another try would get the same answer, and only hold up the messages behind this one.
func (r badReply) final() bool {
	return r.status != 0 && r.status < http.StatusInternalServerError && r.status != http.StatusTooManyRequests && r.status != http.StatusRequestTimeout
}

// successOnly makes an error of any other reply, so that every type of receiver is retried by the same rules and no redirect is followed.
type successOnly struct{ http.RoundTripper }

func (t successOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil || response.StatusCode/100 == 2 {
		return response, err
	}
	_ = response.Body.Close()
	reply, after := badReply{status: response.StatusCode}, response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		reply.retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		reply.retryAfter = time.Until(at)
	}
	return nil, reply
}

func (e endpoint) post(ctx context.Context, body []byte, header http.Header) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	response, err := e.client.Do(request)
	if err == nil {
		_ = response.Body.Close()
	}
	return err
}
