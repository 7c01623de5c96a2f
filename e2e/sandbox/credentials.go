package sandbox

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	// serverName is the name in the one certificate that all of a sandbox's servers share.
	serverName = "sandbox"

	certFile       = "server.crt"
	keyFile        = "server.key"
	signingKeyFile = "service-accounts.key"
	tokenFile      = "tokens.csv"
)

type identity struct {
	certPEM    []byte
	serving    *tls.Config
	adminToken string
}

// createIdentity makes the sandbox's secrets and writes the files that the API server reads them from.
func createIdentity(dir string) (identity, error) {
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKey(serverName, []net.IP{net.ParseIP(InClusterIP)}, nil)
	if err != nil {
		return identity{}, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return identity{}, err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return identity{}, err
	}
	id := identity{
		certPEM:    certPEM,
		serving:    &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}},
		adminToken: rand.Text(),
	}
	return id, errors.Join(
		os.WriteFile(filepath.Join(dir, certFile), certPEM, 0o600),
		os.WriteFile(filepath.Join(dir, keyFile), keyPEM, 0o600),
		os.WriteFile(filepath.Join(dir, signingKeyFile), signingKey, 0o600),
		os.WriteFile(filepath.Join(dir, tokenFile), []byte(id.adminToken+",admin,admin,system:masters\n"), 0o600),
	)
}

// ServiceAccountKubeconfig returns the path of a kubeconfig that acts, for a day, as an existing ServiceAccount.
func (s *Sandbox) ServiceAccountKubeconfig(ctx context.Context, namespace, name string) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	issued, err := s.Client.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("requesting a token for %s/%s: %w", namespace, name, err)
	}
	return s.writeKubeconfig(s.Config.Host, issued.Status.Token)
}

func (s *Sandbox) writeKubeconfig(server, token string) (string, error) {
	const name = "sandbox"
	path := filepath.Join(s.Dir, "kubeconfig-"+rand.Text()[:8])
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			name: {Server: server, TLSServerName: serverName, CertificateAuthorityData: s.identity.certPEM},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}
