package analysis

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/aws/smithy-go/aws-http-auth/credentials"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// awsSession is as whom, and where, one measurement calls AWS. The SDK's own search for keys is not used: it would
// end at the node's identity, whoever asks, and it links the clients of four services.
type awsSession struct {
	account
	region string
	keys   credentials.Credentials
}

func (q *query) awsSession(ctx context.Context, access v1alpha1.AWSAccess) (s awsSession, err error) {
	findKeys := q.storedKeys
	s.account, err = q.accountIn(ctx, cmp.Or(access.Profile, "aws"), true)
	if _, missing := errors.AsType[noSecretError](err); missing && access.Profile == "" && q.shared.AWSEnvironment != nil {
		s.account, findKeys = account{source: "the controller's AWS identity", shared: true, get: q.shared.AWSEnvironment}, q.controllerKeys
	} else if err != nil {
		return s, err
	}
	if s.region = cmp.Or(access.Region, s.get("AWS_REGION")); s.region == "" {
		return s, fmt.Errorf("there is no region: set region, or AWS_REGION in %s", s.source)
	}
	if err := rules.CheckRegion("AWS_REGION", s.region); err != nil {
		return s, err
	}
	if access.RoleARN != "" && s.shared && !slices.Contains(q.shared.AWSRoles, access.RoleARN) {
		return s, fmt.Errorf("%s may not assume this roleArn: the controller needs --analysis-aws-role for it", s.source)
	}
	if s.keys, err = findKeys(ctx, s); err == nil && access.RoleARN != "" {
		s.keys, err = q.assume(ctx, s, s.signing(*q.verified, "sts"), url.Values{"Action": {"AssumeRole"}, "RoleArn": {access.RoleARN}})
	}
	return s, err
}

// endpoint returns a service's URL. As in AWS's SDKs, a setting beside the keys can replace it.
func (s awsSession) endpoint(setting, prefix string) (string, error) {
	domain := "amazonaws.com"
	if strings.HasPrefix(s.region, "cn-") {
		domain = "amazonaws.com.cn"
	} else if strings.HasPrefix(s.region, "eusc-") {
		domain = "amazonaws.eu"
	}
	general, generalErr := s.address("AWS_ENDPOINT_URL", "https://"+prefix+"."+s.region+"."+domain)
	address, err := s.address("AWS_ENDPOINT_URL_"+setting, general)
	return address, cmp.Or(generalErr, err)
}

func (q *query) storedKeys(_ context.Context, s awsSession) (credentials.Credentials, error) {
	id, idErr := q.key(s.account, "AWS_ACCESS_KEY_ID")
	secret, secretErr := q.key(s.account, "AWS_SECRET_ACCESS_KEY")
	token, _ := q.key(s.account, "AWS_SESSION_TOKEN") // only temporary keys have one
	return credentials.Credentials{AccessKeyID: id, SecretAccessKey: secret, SessionToken: token}, cmp.Or(idErr, secretErr)
}

// controllerKeys follows the variables that EKS sets in a pod. No Secret is read for these, since they name files.
func (q *query) controllerKeys(ctx context.Context, s awsSession) (credentials.Credentials, error) {
	switch {
	case s.get("AWS_ACCESS_KEY_ID") != "":
		return q.storedKeys(ctx, s)
	case s.get("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		token, err := q.tokenIn(s.get("AWS_WEB_IDENTITY_TOKEN_FILE"))
		if err != nil {
			return credentials.Credentials{}, err
		}
		return q.assume(ctx, s, *q.verified, url.Values{"Action": {"AssumeRoleWithWebIdentity"}, "RoleArn": {s.get("AWS_ROLE_ARN")}, "WebIdentityToken": {token}})
	case s.get("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
		return q.podIdentity(ctx, s)
	}
	return credentials.Credentials{}, errors.New("the controller has no AWS identity: give its service account a role by IRSA or EKS Pod Identity, or set AWS_ACCESS_KEY_ID")
}

func (q *query) tokenIn(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("cannot read the controller's token for AWS: %w", err)
	}
	token := strings.TrimSpace(string(content))
	q.secrets = append(q.secrets, token)
	return token, nil
}

// issuedKeys are temporary. STS calls the token SessionToken.
type issuedKeys struct {
	AccessKeyID     string `xml:"AccessKeyId"`
	SecretAccessKey string
	Token           string `xml:"SessionToken"`
}

func (q *query) accept(call request, keys issuedKeys) (credentials.Credentials, error) {
	q.secrets = append(q.secrets, keys.AccessKeyID, keys.SecretAccessKey, keys.Token)
	if keys.AccessKeyID == "" || keys.SecretAccessKey == "" {
		return credentials.Credentials{}, call.notFrom("keys")
	}
	return credentials.Credentials{AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.Token}, nil
}

// podIdentity asks the node's agent. Its address is link-local, and comes from the controller's environment, not from a spec.
func (q *query) podIdentity(ctx context.Context, s awsSession) (credentials.Credentials, error) {
	token, err := q.tokenIn(s.get("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"))
	if err != nil {
		return credentials.Credentials{}, err
	}
	call := request{server: "EKS Pod Identity", method: http.MethodGet, url: s.get("AWS_CONTAINER_CREDENTIALS_FULL_URI"), header: http.Header{"Authorization": {token}}}
	var keys issuedKeys
	if err := call.decode(ctx, q.pace.paced(*outbound.New(outbound.Options{AllowLinkLocal: true, AllowLoopback: true})), &keys); err != nil {
		return credentials.Credentials{}, err
	}
	return q.accept(call, keys)
}

// stsReply is that of either action, or an error.
type stsReply struct {
	ByKeys  issuedKeys `xml:"AssumeRoleResult>Credentials"`
	ByToken issuedKeys `xml:"AssumeRoleWithWebIdentityResult>Credentials"`
	Error   struct{ Code, Message string }
}

func parseSTS(text []byte) (reply stsReply) {
	_ = xml.Unmarshal(text, &reply) // anything else has neither keys nor a complaint
	return reply
}

// assume asks STS for a role's keys. The session's name tells CloudTrail which namespace has used them.
func (q *query) assume(ctx context.Context, s awsSession, client http.Client, form url.Values) (credentials.Credentials, error) {
	address, err := s.endpoint("STS", "sts")
	if err != nil {
		return credentials.Credentials{}, err
	}
	session := "ballast-" + q.namespace
	form.Set("RoleSessionName", session[:min(len(session), 64)])
	form.Set("DurationSeconds", "900") // the least
	form.Set("Version", "2011-06-15")
	text, err := request{
		server: "STS", method: http.MethodPost, url: address + "/", body: []byte(form.Encode()),
		header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		complaint: func(text []byte) string {
			refusal := parseSTS(text).Error
			return joinSome(": ", refusal.Code, refusal.Message)
		},
	}.send(ctx, q.pace.paced(client))
	if err != nil {
		return credentials.Credentials{}, err
	}
	reply := parseSTS(text)
	return q.accept(request{server: "STS"}, cmp.Or(reply.ByKeys, reply.ByToken))
}
