package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// nerdGraphQuery takes the user's NRQL as a variable, so that it stays text.
const nerdGraphQuery = `query($accountId: Int!, $query: Nrql!, $timeout: Seconds!) {
  actor { account(id: $accountId) { nrql(query: $query, timeout: $timeout) { results metadata { messages } } } }
}`

var nerdGraphHosts = map[string]string{"us": "api.newrelic.com", "eu": "api.eu.newrelic.com", "jp": "api.jp.newrelic.com", "gov": "gov-api.newrelic.com"}

const defaultNRQLSeconds = 5

// newRelicTimeout leaves New Relic the time to say that the query took too long.
func newRelicTimeout(spec *v1alpha1.NewRelicMetric) timeout {
	return timeout{"timeout plus 10s", time.Duration(ptr.Deref(spec.Timeout, defaultNRQLSeconds)+10) * time.Second}
}

type (
	nerdGraphRequest struct {
		Query     string `json:"query"`
		Variables struct {
			AccountID int64  `json:"accountId"`
			Query     string `json:"query"`
			Timeout   int32  `json:"timeout"`
		} `json:"variables"`
	}
	nerdGraphReply struct {
		Errors []struct{ Message string }
		Data   struct {
			Actor struct {
				Account struct {
					NRQL *struct {
						Results  []any
						Metadata struct{ Messages []string }
					}
				}
			}
		}
	}
)

func (q *query) newRelic(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	call, err := q.nerdGraphCall(ctx, provider.NewRelic)
	if err != nil {
		return nil, err
	}
	var reply nerdGraphReply
	err = call.decode(ctx, q.pace.paced(*q.verified), &reply)
	nrql := reply.Data.Actor.Account.NRQL
	switch {
	case err != nil:
		return nil, err
	case len(reply.Errors) > 0: // with the status code 200, and perhaps some of the data
		return nil, fmt.Errorf("the query failed at New Relic: %s", reply.complaint())
	case nrql == nil:
		return nil, call.notFrom("results")
	}
	q.remarks = remarks(nrql.Metadata.Messages, nil)
	switch len(nrql.Results) {
	case 0:
		return nil, nil
	case 1:
		return nrql.Results[0], nil
	}
	return nrql.Results, nil
}

func (q *query) nerdGraphCall(ctx context.Context, spec *v1alpha1.NewRelicMetric) (request, error) {
	account, err := q.accountIn(ctx, cmp.Or(spec.Profile, "newrelic"), true)
	if err != nil {
		return request{}, err
	}
	body := nerdGraphRequest{Query: nerdGraphQuery}
	body.Variables.Query, body.Variables.Timeout = spec.Query, ptr.Deref(spec.Timeout, defaultNRQLSeconds)
	if body.Variables.AccountID, err = strconv.ParseInt(account.get("account-id"), 10, 64); err != nil {
		return request{}, fmt.Errorf("%s needs an account-id that is a number", account.source)
	}
	host, known := nerdGraphHosts[strings.ToLower(cmp.Or(account.get("region"), "us"))]
	if !known {
		return request{}, fmt.Errorf("the region of %s is unknown: use us, eu, jp or gov", account.source)
	}
	key, keyErr := q.key(account, "personal-api-key")
	address, err := account.address("base-url-nerdgraph", "https://"+host+"/graphql")
	return request{
		server: "New Relic", method: http.MethodPost, url: address, body: asJSON(body),
		header: http.Header{"Api-Key": {key}, "Content-Type": {"application/json"}},
		complaint: func(text []byte) string {
			var reply nerdGraphReply
			_ = json.Unmarshal(text, &reply) // a gateway's page says no more than its status
			return reply.complaint()
		},
	}, cmp.Or(keyErr, err)
}

func (r nerdGraphReply) complaint() string {
	var messages []string
	for _, problem := range r.Errors {
		messages = append(messages, problem.Message)
	}
	return joinSome("; ", messages...)
}
