package outbound

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

func TestRepliesAreCappedAfterDecompression(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = zipped.Write(make([]byte, size))
		_ = zipped.Close()
	}))
	defer server.Close()

	for size, want := range map[int]error{MaxReplyBytes: nil, MaxReplyBytes + 1: errReplyTooLarge} {
		response, err := New(Options{AllowLoopback: true}).Get(server.URL + "?" + strconv.Itoa(size))
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !errors.Is(err, want) || len(body) != MaxReplyBytes {
			t.Errorf("%d bytes: read %d with error %v, want %d with %v", size, len(body), err, MaxReplyBytes, want)
		}
	}
}

func TestRedirectsAreFewAndStayOnTheHost(t *testing.T) {
	request := func(url string) *http.Request { return httptest.NewRequest(http.MethodGet, url, nil) }
	for _, c := range []struct {
		from, to string
		hops     int
		want     string
	}{
		{"http://a.test/x", "https://a.test:8443/y", maxRedirects, ""},
		{"http://a.test/x", "http://a.test/x", maxRedirects + 1, "after 5 redirects"},
		{"http://a.test/x", "http://b.test/x", 1, "another host"},
		{"https://a.test/x", "http://a.test/x", 1, "https to http"},
	} {
		earlier := make([]*http.Request, c.hops)
		earlier[0] = request(c.from)
		err := New(Options{}).CheckRedirect(request(c.to), earlier)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s after %d hops: got %v, want %q", c.from, c.to, c.hops, err, c.want)
		}
	}
}

func TestRedirectThatWouldDropThePostIsTheReply(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if code, err := strconv.Atoi(r.URL.RawQuery); err == nil {
			http.Redirect(w, r, "/elsewhere", code)
		}
	}))
	defer server.Close()

	for code, want := range map[int]int{301: 301, 302: 302, 303: 200, 307: 200, 308: 200} {
		response, err := New(Options{AllowLoopback: true}).Post(server.URL+"?"+strconv.Itoa(code), "text/plain", strings.NewReader("body"))
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%d ends in %d, want %d", code, response.StatusCode, want)
		}
	}
}
