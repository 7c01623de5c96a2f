package node

import (
	"bytes"
	"fmt"
	"testing"
	"testing/fstest"
)

// A download must fit in what is left of the drain after Skipper's last look at a pod: 10 s - 3 s.
const downloadSeconds = 3

var downloadContent = bytes.Repeat([]byte("0123456789abcdef"), 6<<10)

// event is what the stream sends, about ten times a second.
func event(number int) string { return fmt.Sprintf("data: %032d\n\n", number) }

// loadShopImages makes the application: nginx, serving its version, a slow download and an event stream.
func loadShopImages(t *testing.T, versions ...string) {
	var events []byte
	for number := range 10_000 {
		events = append(events, event(number)...)
	}
	for _, version := range versions {
		config := render(t, "nginx.conf", map[string]any{"Version": version, "DownloadRate": len(downloadContent) / downloadSeconds})
		image{name: "localhost/shop:" + version, program: "nginx", args: []string{"-c", "/nginx.conf"}, files: fstest.MapFS{
			"nginx.conf":   {Data: []byte(config)},
			"etc/passwd":   {Data: []byte("root:x:0:0::/:\n")},
			"etc/group":    {Data: []byte("root:x:0:\n")},
			"srv/download": {Data: downloadContent},
			"srv/events":   {Data: events},
		}}.load(t)
	}
}
