package analysis

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
)

const (
	oneSample = `{"status": "success", "data": {"resultType": "vector", "result": [{"value": [1, "1"]}]}}`
	workspace = `https://aps-workspaces.eu-central-1.amazonaws.com/workspaces/ws-1`
	readers   = "arn:aws:iam::1:role/readers"
)

func signedQuery(address, sigv4, more string) string {
	return `provider: {prometheus: {address: "` + address + `", query: up, authentication: {sigv4: {` + sigv4 + `}}, ` + more + `}}`
}

func issued(action string) string {
	return `<` + action + `Response xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><` + action + `Result><Credentials><AccessKeyId>role-t41l</AccessKeyId>` +
		`<SecretAccessKey>its-secret-t41l</SecretAccessKey><SessionToken>session-t41l</SessionToken></Credentials></` + action + `Result></` + action + `Response>`
}

// asController has no Secret, and gives the controller these variables.
func asController(variables string, replies ...string) *world {
	return &world{replies: replies, shared: Shared{AWSEnvironment: func(name string) string { return settings(variables)[name] }, AWSRoles: []string{readers}}}
}

func expectSigner(t *testing.T, request sent, scope, token string) {
	t.Helper()
	if got := request.Header.Get("Authorization"); !strings.Contains(got, "Credential="+scope+"/aws4_request") || request.Header.Get("X-Amz-Security-Token") != token {
		t.Errorf("%s has the headers %v, want %s and the token %q", request, request.Header, scope, token)
	}
}

// The signatures are those that botocore 1.43 computes for these requests.
func TestSignatures(t *testing.T) {
	for fields, want := range map[string]string{
		signedQuery(workspace, "region: eu-central-1", ""): "5d31523a492efb144cae322f36cfb11119b1a220f1c4f5cd8b85a26e4427ced6",
		`provider: {cloudWatch: {` + anyMetricData + `}}`:  "661450f9a399fa608d761c429ecdd1ff48ff83700da92154f8d5dc7cdcaf214b",
		`provider: {web: {url: "https://api.test/a%20b?q=c+d&a=%2B", headers: [{key: X-Amz-Meta, value: m}], authentication: {sigv4: {service: execute-api}}}}`: "19ae3599ef6a27dd1202707f2916a6a78f62097fe713bda373acb4ffff86ffb8",
	} {
		w := answering(oneSample)
		w.measure(t, fields)
		if got := w.requests[0].Header.Get("Authorization"); !strings.HasSuffix(got, "Signature="+want) {
			t.Errorf("%s %v\nis signed as %s", w.requests[0], w.requests[0].Header, got)
		}
	}
}

func TestARoleIsAssumedFirst(t *testing.T) {
	fields := signedQuery(workspace, "region: cn-north-1, roleArn: '"+readers+"'", "")
	w := answering(issued("AssumeRole"), `403 {"message": "session-t41l has expired"}`)
	expect(t, "a refusal", w.measure(t, fields), "Error : client_error: client error: 403: ***** has expired")
	if want := "POST https://sts.cn-north-1.amazonaws.com.cn/ Action=AssumeRole&DurationSeconds=900&RoleArn=arn%3Aaws%3Aiam%3A%3A1%3Arole%2Freaders&RoleSessionName=ballast-shop&Version=2011-06-15"; w.requests[0].String() != want {
		t.Errorf("got %s", w.requests[0])
	}
	expectSigner(t, w.requests[0], "id-t41l/20000101/cn-north-1/sts", "")
	expectSigner(t, w.requests[1], "role-t41l/20000101/cn-north-1/aps", "session-t41l")

	for reply, want := range map[string]string{
		`403 <ErrorResponse><Error><Code>AccessDenied</Code><Message>not trusted</Message></Error></ErrorResponse>`: "Error : STS answered 403 Forbidden: AccessDenied: not trusted",
		`<html>`: "Error : the reply is not what STS sends",
	} {
		expect(t, reply, answering(reply).measure(t, fields), want)
	}
}

func tokenFile(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("jwt-t41l\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheControllersIdentityComesFromItsVariables(t *testing.T) {
	fields := signedQuery(workspace, "region: eu-central-1", "")
	irsa := "AWS_ROLE_ARN=" + readers + " AWS_WEB_IDENTITY_TOKEN_FILE=" + tokenFile(t)
	w := asController(irsa, issued("AssumeRoleWithWebIdentity"), oneSample)
	expect(t, "IRSA", w.measure(t, fields), "Successful")
	if first := w.requests[0]; first.URL.Host != "sts.eu-central-1.amazonaws.com" || !strings.Contains(first.body, "WebIdentityToken=jwt-t41l") || first.Header.Get("Authorization") != "" {
		t.Errorf("got %s", first)
	}
	expectSigner(t, w.requests[1], "role-t41l/20000101/eu-central-1/aps", "session-t41l")

	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "jwt-t41l" {
			_, _ = io.WriteString(w, `{"AccessKeyId": "pod-t41l", "SecretAccessKey": "its-t41l", "Token": "pod-token-t41l"}`)
		}
	}))
	defer agent.Close()
	w = asController("AWS_CONTAINER_CREDENTIALS_FULL_URI="+agent.URL+" AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE="+tokenFile(t), oneSample)
	expect(t, "Pod Identity", w.measure(t, fields), "Successful")
	expectSigner(t, w.requests[0], "pod-t41l/20000101/eu-central-1/aps", "pod-token-t41l")

	expect(t, "none", asController("").measure(t, fields), "Error : the controller has no AWS identity")
	w = answering(oneSample)
	w.secrets["shop/aws"] = irsa
	expect(t, "a Secret that names a file", w.measure(t, fields), `Error : Secret "aws" has no AWS_ACCESS_KEY_ID`)
}

func TestSharedAWSKeysGoOnlyWhereTheOperatorHasSaid(t *testing.T) {
	const region, refused = "region: eu-central-1", "signs only prometheus queries to https://aps-workspaces.eu-central-1.amazonaws.com"
	for fields, want := range map[string]string{
		signedQuery("https://mine.test", region, ""):                                           refused,
		signedQuery("https://aps-workspaces.eu-central-1.amazonaws.com.test", region, ""):      refused,
		signedQuery(strings.Replace(workspace, "https", "http", 1), region, ""):                refused,
		signedQuery(workspace, region, "insecure: true"):                                       refused,
		signedQuery(workspace, region, "headers: [{key: host, value: mine.test}]"):             refused,
		signedQuery(workspace, region, "headers: [{key: X-Amz-Target, value: Delete}]"):        refused,
		signedQuery(workspace, "service: s3", ""):                                              refused,
		`provider: {web: {url: "` + workspace + `", authentication: {sigv4: {service: aps}}}}`: refused,
		signedQuery(workspace, "roleArn: 'arn:aws:iam::1:role/admin'", ""):                     "needs --analysis-aws-role",
		signedQuery(workspace, "profile: mine", ""):                                            `there is no Secret "mine"`,
	} {
		bySecret := &world{secrets: map[string]string{"ops/aws": awsKeys}, shared: Shared{Secrets: []types.NamespacedName{{Namespace: "ops", Name: "aws"}}}}
		for _, w := range []*world{asController(awsKeys), bySecret} {
			w.replies = []string{oneSample}
			if got := w.measure(t, fields); !strings.Contains(got.Message, want) || len(w.requests) > 0 {
				t.Errorf("%s: got %+v after %s, want %q and no request", fields, got, w.requests, want)
			}
		}
	}

	w := asController(awsKeys, "307 https://aps-workspaces.eu-central-1.amazonaws.com:8443/")
	if got := w.measure(t, signedQuery(workspace, region, "")); !strings.Contains(got.Message, refused) || len(w.requests) != 1 {
		t.Errorf("a redirect gives %+v after %s", got, w.requests)
	}
	w = asController(awsKeys+" AWS_ENDPOINT_URL_AMP=https://private.test", issued("AssumeRole"), oneSample)
	expect(t, "the operator's endpoint and role", w.measure(t, signedQuery("https://private.test/workspaces/ws-1", "roleArn: '"+readers+"'", "")), "Successful")
	expect(t, "own keys", answering(oneSample).measure(t, signedQuery("https://mine.test", region, "insecure: true")), "Successful")

	t.Setenv("AWS_ACCESS_KEY_ID", "id-t41l")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret-t41l")
	expect(t, "nothing shared", (&world{replies: []string{oneSample}}).measure(t, signedQuery(workspace, region, "")), `Error : there is no Secret "aws"`)
}
