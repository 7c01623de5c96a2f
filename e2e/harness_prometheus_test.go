package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"
)

// monitoring asks a Prometheus what docs/monitoring asks.
type monitoring struct {
	*env
	prometheus promv1.API
	// began starts the dashboard's time range.
	began time.Time
	// rateSeconds is its $__rate_interval.
	rateSeconds int
}

// monitor starts a Prometheus. Targets maps a job's name to a URL.
func (e *env) monitor(targets map[string]string, ruleFiles ...string) monitoring {
	e.Helper()
	server, err := e.StartPrometheus(e.ctx, targets, ruleFiles...)
	e.must(err)
	e.Cleanup(server.Stop)
	client, err := api.NewClient(api.Config{Address: server.URL})
	e.must(err)
	return monitoring{e, promv1.NewAPI(client), time.Now(), 600}
}

func (e *env) monitoringFile(name string) []byte {
	e.Helper()
	content, err := os.ReadFile(filepath.Join("..", "docs", "monitoring", name))
	e.must(err)
	return content
}

// alerts returns each alert's query by its name.
func (m monitoring) alerts() map[string]string {
	var file struct {
		Groups []struct {
			Rules []struct{ Alert, Expr string }
		}
	}
	m.must(yaml.Unmarshal(m.monitoringFile("alerts.yaml"), &file))
	alerts := map[string]string{}
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			alerts[rule.Alert] = rule.Expr
		}
	}
	return alerts
}

type grafanaDashboard struct {
	Panels []struct {
		Title   string
		Targets []struct{ Expr, LegendFormat string }
	}
	Annotations struct {
		List []struct{ Name, Expr, TitleFormat, TextFormat, TagKeys string }
	}
	Templating struct {
		List []struct{ Name, Type, Query string }
	}
}

func (m monitoring) grafana() (dashboard grafanaDashboard) {
	m.must(yaml.Unmarshal(m.monitoringFile("grafana.json"), &dashboard))
	return dashboard
}

// interpolate does what Grafana does with all namespaces and the Rollout shop chosen. A look ahead shrinks with the scrape interval.
func (m monitoring) interpolate(query string) string {
	for _, name := range []string{"routes", "retries"} {
		if strings.Contains(query, "$"+name) {
			query = strings.ReplaceAll(query, "$"+name, "("+strings.Join(m.variable(name), "|")+")")
		}
	}
	return strings.NewReplacer("$namespace", ".+", "$rollout", "shop", "$__range", "1h", "$__interval", "1s", "offset -30s", "offset -2s",
		"$__rate_interval_ms", fmt.Sprint(1000*m.rateSeconds), "$__rate_interval", fmt.Sprint(m.rateSeconds, "s")).Replace(query)
}

// variable returns the values that Grafana offers for one.
func (m monitoring) variable(name string) (values []string) {
	for _, variable := range m.grafana().Templating.List {
		if parts := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(variable.Query); variable.Name == name {
			found, _, _, err := m.prometheus.LabelValues(m.ctx, parts[2], []string{m.interpolate(parts[1])}, time.Now().Add(-time.Hour), time.Now())
			m.must(err)
			for _, value := range found {
				values = append(values, string(value))
			}
		}
	}
	return values
}

// peaks has the highest point of each line, by its legend. Lines that stay at 0 are left out.
type peaks map[string]float64

// drawn returns what the panel or the annotation of that title shows. A table's rows go by the columns given.
func (m monitoring) drawn(title string, columns ...string) peaks {
	dashboard, found := m.grafana(), peaks{}
	for _, annotation := range dashboard.Annotations.List {
		if annotation.Name == title {
			m.addPeaks(found, annotation.Expr, annotation.TitleFormat+"|"+annotation.TextFormat+"|{{"+strings.ReplaceAll(annotation.TagKeys, ",", "}}|{{")+"}}")
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			if panel.Title == title {
				m.addPeaks(found, target.Expr, cmp.Or(target.LegendFormat, "{{"+strings.Join(columns, "}}|{{")+"}}"))
			}
		}
	}
	return found
}

// draws wants just these lines.
func (m monitoring) draws(title string, want peaks, columns ...string) error {
	got := m.drawn(title, columns...)
	return unless(maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.001 }), "%s shows %v, want %v", title, got, want)
}

func (m monitoring) addPeaks(found peaks, query, legend string) {
	aligned := promv1.Range{Start: m.began.Truncate(time.Second), End: time.Now(), Step: time.Second}
	result, _, _, err := m.prometheus.QueryRange(m.ctx, m.interpolate(query), aligned)
	m.must(err)
	for _, series := range result.(model.Matrix) {
		name := regexp.MustCompile(`{{\w+}}`).ReplaceAllStringFunc(legend, func(label string) string {
			return string(series.Metric[model.LabelName(strings.Trim(label, "{}"))])
		})
		for _, point := range series.Values {
			if point.Value > 0 {
				found[name] = max(found[name], float64(point.Value))
			}
		}
	}
}

func (m monitoring) query(query string) (model.Vector, error) {
	result, _, _, err := m.prometheus.Query(m.ctx, m.interpolate(query), time.Time{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", query, err)
	}
	samples, _ := result.(model.Vector)
	return samples, nil
}

// values returns a query's answer in ascending order.
func (m monitoring) values(query string) ([]float64, error) {
	samples, err := m.query(query)
	var values []float64
	for _, sample := range samples {
		values = append(values, float64(sample.Value))
	}
	slices.Sort(values)
	return values, err
}

// expect wants these values of a query, or without them any numbers at all.
func (m monitoring) expect(query string, want ...float64) error {
	values, err := m.values(query)
	fits := len(values) > 0 && !slices.ContainsFunc(values, math.IsNaN) && (want == nil || slices.Equal(values, want))
	return errors.Join(err, unless(fits, "%s gives %v, want %v", query, values, want))
}
