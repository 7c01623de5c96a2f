package dashboard

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

//go:embed static templates
var files embed.FS

// templates are parsed on first use, since every other verb of the program would pay for them at its start.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"percent":      view.Percent,
		"tone":         tone,
		"join":         strings.Join,
		"lasted":       duration.HumanDuration,
		"seconds":      func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) },
		"at":           func(percent float64) string { return strconv.FormatFloat(percent, 'f', 2, 64) + "%" },
		"stamp":        func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"errorRate":    errorRate,
		"by":           view.By,
		"shortImage":   view.ShortImage,
		"isCheck":      view.IsCheck,
		"outcomeTone":  outcomeTone,
		"reasonLength": func() int { return v1alpha1.MaxReasonLength },
	}).ParseFS(files, "templates/*.html"))
})

func errorRate(side v1alpha1.GuardSide) string {
	if side.Requests == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f%%", 100*float64(side.Errors)/float64(side.Requests))
}

// page is what a request gets to see at one moment.
type page struct {
	template string
	title    string
	status   int
	content  any
}

func render(name string, content any) (template.HTML, error) {
	var html strings.Builder
	err := templates().ExecuteTemplate(&html, name, content)
	return template.HTML(html.String()), err
}

func (d *Dashboard) servePage(build func(*viewer, *http.Request) page) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		v := d.viewerOf(request)
		p := build(v, request)
		content, err := render(p.template, p.content)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(p.status)
		_ = templates().ExecuteTemplate(w, "frame", struct { // fails only if the browser has gone
			Title, Root, User string
			ReadOnly          bool
			AnswerTimeout     time.Duration
			Content           template.HTML
		}{p.title, d.root, v.name, d.readOnly, answerTimeout, content})
	}
}

const (
	// updateGap joins the changes of a busy fleet into a few updates a second.
	updateGap = 250 * time.Millisecond
	// heartbeat moves the chart on, and lets live.js tell a quiet fleet from a dead connection.
	heartbeat    = 5 * time.Second
	writeTimeout = 30 * time.Second
	// streamLimit has a page connect anew, which renews its session and comes before Skipper's own limit of a minute for a response.
	streamLimit = 45 * time.Second
)

// serveUpdates sends the page's content now, and again whenever it differs. Nothing is queued, so a slow
// browser skips updates and holds up no other.
func (d *Dashboard) serveUpdates(build func(*viewer, *http.Request) page) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back
		v, alive, limit := d.viewerOf(request), time.NewTicker(heartbeat), streamLimit
		defer alive.Stop()
		if v.restricted {
			limit = min(limit, time.Until(v.expires))
		}
		over := time.After(limit)
		var shown page
		var sent template.HTML
		for {
			changed := d.store.nextChange()
			// Most changes are of Rollouts that are not on the page. Those cost no rendering, and send nothing at all.
			if p := build(v, request); !reflect.DeepEqual(p, shown) {
				content, err := render(p.template, p.content)
				if err != nil || content != sent && send(w, "data: "+oneLine(string(content))+"\n\n") != nil {
					return
				}
				shown, sent = p, content
			}
			time.Sleep(updateGap)
			select {
			case <-request.Context().Done():
				return
			case <-over:
				_ = send(w, "event: renew\ndata:\n\n") // it ends either way
				return
			case <-alive.C:
				if send(w, "event: alive\ndata:\n\n") != nil {
					return
				}
			case <-changed:
			}
		}
	}
}

// oneLine encodes text as JSON, so that no line break in it can end the event.
func oneLine(text string) string {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string encodes
	return strings.TrimSpace(line.String())
}

func send(w http.ResponseWriter, event string) error {
	response := http.NewResponseController(w)
	if err := response.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	if _, err := io.WriteString(w, event); err != nil {
		return err
	}
	return response.Flush()
}
