package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

type result struct {
	name                         string
	toHealthy                    time.Duration
	cpu, idleCPU                 float64
	memory, peakMemory           float64
	writes, events, idleRequests int
	promotes, bareWrites, aborts []time.Duration
	// backlog is how many Rollouts had yet to reach their first pause when the last abort was through.
	backlog int
}

// printTable writes Markdown, with the ratio of the first result to the second.
func printTable(out io.Writer, s settings, results []result) error {
	type row struct {
		title, format string
		value         func(result) float64
	}
	rows := []row{
		{"Controller CPU to bring all to Healthy", "%.1f s", func(r result) float64 { return r.cpu }},
		{"Time until all are Healthy", "%.0f s", func(r result) float64 { return r.toHealthy.Seconds() }},
		{"Resident memory afterwards", "%.0f MiB", func(r result) float64 { return r.memory }},
		{"Resident memory at its peak", "%.0f MiB", func(r result) float64 { return r.peakMemory }},
		{"API writes per Rollout, events aside", "%.1f", func(r result) float64 { return float64(r.writes) / float64(s.size) }},
		{"Events per Rollout", "%.3f", func(r result) float64 { return float64(r.events) / float64(s.size) }},
		{"API requests while idle, renewed watches aside", "%.0f", func(r result) float64 { return float64(r.idleRequests) }},
		{"CPU while idle, a minute", "%.3f s", func(r result) float64 { return 60 * r.idleCPU }},
		{"Promote sent to weight seen, median", "%.0f ms", func(r result) float64 { return milliseconds(r.promotes, 0.5) }},
		{"Promote sent to weight seen, 90th percentile", "%.0f ms", func(r result) float64 { return milliseconds(r.promotes, 0.9) }},
		{"Two bare API writes, median", "%.0f ms", func(r result) float64 { return milliseconds(r.bareWrites, 0.5) }},
	}
	if s.backlog {
		rows = append(rows,
			row{"Abort sent to weight gone while all release, slowest", "%.0f ms", func(r result) float64 { return milliseconds(r.aborts, 1) }},
			row{"Releases still short of their first pause by then", "%.0f", func(r result) float64 { return float64(r.backlog) }})
	}

	header := []string{fmt.Sprintf("%d Rollouts", s.size)}
	for _, r := range results {
		header = append(header, r.name)
	}
	if len(results) == 2 {
		header = append(header, "Ratio")
	}
	table := [][]string{header, slices.Repeat([]string{"---"}, len(header))}
	for _, row := range rows {
		cells := slices.Repeat([]string{""}, len(header))
		cells[0] = row.title
		for i, r := range results {
			cells[i+1] = fmt.Sprintf(row.format, row.value(r))
		}
		if len(results) == 2 && row.value(results[1]) > 0 {
			cells[3] = fmt.Sprintf("%.2g", row.value(results[0])/row.value(results[1]))
		}
		table = append(table, cells)
	}
	for _, cells := range table {
		if _, err := fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | ")); err != nil {
			return err
		}
	}
	return nil
}

func milliseconds(samples []time.Duration, quantile float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[int(quantile*float64(len(sorted)-1))].Seconds() * 1000
}
