package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Prometheus is a real Prometheus.
type Prometheus struct {
	// URL serves the query API.
	URL string

	process *Process
}

// StartPrometheus returns a Prometheus that scrapes /metrics and evaluates its rules every second. Targets maps a job's name to
// a URL without a path, such as Skipper.SupportURL. The first samples come about 5 s after the start.
func (s *Sandbox) StartPrometheus(ctx context.Context, targets map[string]string, ruleFiles ...string) (*Prometheus, error) {
	dir, err := os.MkdirTemp(s.Dir, "prometheus-")
	if err != nil {
		return nil, err
	}
	config := []byte("global: {scrape_interval: 1s, evaluation_interval: 1s}\nrule_files:\n")
	for _, file := range ruleFiles {
		config = fmt.Appendf(config, "- %q\n", file)
	}
	config = append(config, "scrape_configs:\n"...)
	for job, url := range targets {
		config = fmt.Appendf(config, "- {job_name: %q, static_configs: [{targets: [%q]}]}\n", job, strings.TrimPrefix(url, "http://"))
	}
	configFile := filepath.Join(dir, "prometheus.yml")
	if err := os.WriteFile(configFile, config, 0o600); err != nil {
		return nil, err
	}
	address, err := s.FreeAddress()
	if err != nil {
		return nil, err
	}
	process, err := s.runProgram("prometheus",
		"--config.file="+configFile,
		"--storage.tsdb.path="+filepath.Join(dir, "data"),
		"--web.listen-address="+address,
		"--log.level=warn",
	)
	if err != nil {
		return nil, err
	}
	prometheus := &Prometheus{URL: "http://" + address, process: process}
	return prometheus, process.WaitHTTP(ctx, prometheus.URL+"/-/ready")
}

// Stop kills the Prometheus.
func (p *Prometheus) Stop() { p.process.Kill() }
