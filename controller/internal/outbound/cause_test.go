package outbound

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"testing"
)

func TestCauseHasNoURLAndNoLocalPort(t *testing.T) {
	request := func(err error) error { return &url.Error{Op: "Get", URL: "http://a.test/?token=secret", Err: err} }
	socket := func(op string, err error) error {
		return &net.OpError{Op: op, Net: "tcp", Source: &net.TCPAddr{Port: 40312}, Addr: &net.TCPAddr{Port: 80}, Err: err}
	}
	lookup := &net.DNSError{Name: "a.test", Server: "127.0.0.1:53", Err: socket("read", errors.New("i/o timeout")).Error()}
	for want, err := range map[string]error{
		"<nil>":                  nil,
		"status 503":             errors.New("status 503"),
		"EOF":                    request(io.EOF),
		"reset":                  fmt.Errorf("reading: %w", socket("read", errors.New("reset"))),
		"broken pipe":            request(socket("readfrom", socket("write", errors.New("broken pipe")))),
		"remote error: tls: bad": request(&net.OpError{Op: "remote error", Err: errors.New("tls: bad")}),

		"lookup a.test: i/o timeout": request(&net.OpError{Op: "dial", Net: "tcp", Err: lookup}),
	} {
		if got := fmt.Sprint(Cause(err)); got != want {
			t.Errorf("%v: got %q, want %q", err, got, want)
		}
	}
}
