package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"
)

// APIRequest describes a request to the API server in the terms of RBAC. For a path that is no resource,
// such as discovery, Resource is empty. A create has no Name.
type APIRequest struct {
	Verb, Resource, Subresource, Namespace, Name string
}

// IsWrite reports whether the request could change anything.
func (r APIRequest) IsWrite() bool {
	return r.Verb != "get" && r.Verb != "list" && r.Verb != "watch"
}

func (r APIRequest) isForEndpoints() bool {
	return r.Resource == "endpointslices" || r.Resource == "endpoints"
}

var requestParser = request.RequestInfoFactory{
	APIPrefixes:          sets.NewString("api", "apis"),
	GrouplessAPIPrefixes: sets.NewString("api"),
}

func parseAPIRequest(r *http.Request) APIRequest {
	// A malformed path is the API server's to refuse; what was understood of it is enough here.
	info, _ := requestParser.NewRequestInfo(r)
	return APIRequest{Verb: info.Verb, Resource: info.Resource, Subresource: info.Subresource, Namespace: info.Namespace, Name: info.Name}
}

// newRelay returns a proxy to the API server that passes each successful answer through alter.
func newRelay(config *rest.Config, errorLog *log.Logger, alter func(APIRequest, *http.Response) error) (http.Handler, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	return &httputil.ReverseProxy{
		Transport: transport,
		ErrorLog:  errorLog,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode != http.StatusOK {
				return nil
			}
			return alter(parseAPIRequest(response.Request), response)
		},
	}, nil
}

// translate makes the pod addresses in an answer, or in one watch event, dialable.
func (n *network) translate(request APIRequest, content []byte) []byte {
	if !request.isForEndpoints() {
		return content
	}
	return n.toLoopback(content)
}

// replaceBody swaps a whole answer for what replace makes of it.
func replaceBody(response *http.Response, replace func([]byte) []byte) error {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if err := response.Body.Close(); err != nil {
		return err
	}
	body = replace(body)
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Del("Content-Length")
	return nil
}

// relayWatch passes a watch's events on in order, translated, each once due says so of its time of arrival.
// The watch ends cleanly, as if the server had closed it, when ctx does.
func (n *network) relayWatch(ctx context.Context, request APIRequest, response *http.Response, due func(arrived time.Time) bool) {
	type event struct {
		content []byte
		arrived time.Time
	}
	upstream, read := response.Body, eventReader(response)
	downstream, pipe := io.Pipe()
	response.Body = downstream
	context.AfterFunc(ctx, func() {
		_ = pipe.Close()
		_ = upstream.Close()
	})

	events := make(chan event, 1<<14)
	go func() {
		defer close(events)
		for {
			content, err := read()
			if err != nil {
				return
			}
			select {
			case events <- event{n.translate(request, content), time.Now()}:
			case <-ctx.Done():
				return
			}
		}
	}()
	go func() {
		defer func() { _ = pipe.Close() }()
		for e := range events {
			for !due(e.arrived) {
				if !sleep(ctx, 10*time.Millisecond) {
					return
				}
			}
			if _, err := pipe.Write(e.content); err != nil {
				return
			}
		}
	}()
}

// eventReader reads a watch one event at a time, framing included: a line of JSON, or a length and protobuf.
func eventReader(response *http.Response) func() ([]byte, error) {
	reader := bufio.NewReader(response.Body)
	if !strings.Contains(response.Header.Get("Content-Type"), "protobuf") {
		return func() ([]byte, error) { return reader.ReadBytes('\n') }
	}
	return func() ([]byte, error) {
		length, err := reader.Peek(4)
		if err != nil {
			return nil, err
		}
		frame := make([]byte, 4+binary.BigEndian.Uint32(length))
		_, err = io.ReadFull(reader, frame)
		return frame, err
	}
}
