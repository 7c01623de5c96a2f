package sandbox

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
)

// TLSSkipper is a real Skipper that serves HTTPS alone, with the certificates that one namespace's routes name.
type TLSSkipper struct {
	*Process
	address string
}

// StartTLSSkipper does not wait for it: it completes no handshake before a route has given it a certificate.
func (s *Sandbox) StartTLSSkipper(namespace string) (*TLSSkipper, error) {
	api, err := s.StartRouterProxy()
	if err != nil {
		return nil, err
	}
	process, address, _, err := s.runRouter("skipper", []string{
		"-kubernetes", "-kubernetes-url=" + api.URL, "-kubernetes-namespace=" + namespace, "-kubernetes-enable-tls",
		"-enable-kubernetes-endpointslices", "-source-poll-timeout=300", "-access-log-disabled",
	})
	return &TLSSkipper{process, address}, err
}

// Client sends requests for any host to the Skipper, each with a handshake of its own. It trusts only some roots.
func (s *TLSSkipper) Client(roots *x509.CertPool) *http.Client {
	return &http.Client{Timeout: requestTimeout, Transport: &http.Transport{
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{RootCAs: roots},
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, network, s.address)
		},
	}}
}

// CreateTLSSecret makes a certificate for a host, which may be a wildcard, and returns the root that vouches for it.
func (s *Sandbox) CreateTLSSecret(ctx context.Context, namespace, name, host string) (*x509.CertPool, error) {
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	if err != nil {
		return nil, err
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: certPEM, corev1.TLSPrivateKeyKey: keyPEM},
	}
	if _, err := s.Client.CoreV1().Secrets(namespace).Create(ctx, secret, metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	return cert.NewPoolFromBytes(certPEM)
}
