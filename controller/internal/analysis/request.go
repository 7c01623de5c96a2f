package analysis

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// request is one call of a server's API.
type request struct {
	// server names it in errors.
	server, method, url string
	header              http.Header
	body                []byte
	// complaint, if set, finds the server's own words in a reply that is not 2xx.
	complaint func(reply []byte) string
}

// send returns the body of a reply that is 2xx.
func (r request) send(ctx context.Context, client *http.Client) ([]byte, error) {
	sent, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	if r.header != nil {
		sent.Header = r.header
	}
	response, err := client.Do(sent)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode/100 == 2 {
		return reply, err
	}
	problem := fmt.Sprintf("%s answered %d %s", r.server, response.StatusCode, http.StatusText(response.StatusCode))
	if r.complaint != nil {
		problem = joinSome(": ", problem, r.complaint(reply))
	}
	return nil, errors.New(problem)
}

// decode sends the request, and reads its reply as JSON.
func (r request) decode(ctx context.Context, client *http.Client, into any) error {
	reply, err := r.send(ctx, client)
	if err != nil {
		return err
	}
	return r.parse(reply, into)
}

func (r request) parse(reply []byte, into any) error {
	if err := json.Unmarshal(reply, into); err != nil {
		return fmt.Errorf("the reply is not what %s sends: %w", r.server, err)
	}
	return nil
}

// notFrom is for a reply that lacks what every answer has. It must not pass for one without data.
func (r request) notFrom(missing string) error {
	return fmt.Errorf("the reply is not what %s sends: it has no %s", r.server, missing)
}

// asJSON is for values that always encode.
func asJSON(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// joinSome leaves out the parts that are empty.
func joinSome(separator string, parts ...string) string {
	var some []string
	for _, part := range parts {
		if part != "" {
			some = append(some, part)
		}
	}
	return strings.Join(some, separator)
}
