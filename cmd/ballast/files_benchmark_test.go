package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

const (
	largestFile = 16 << 20
	mostObjects = 10_000

	smallPods = `  selector: {matchLabels: {app: shop-NUMBER}}
  template:
    metadata:
      labels:
        app: shop-NUMBER
    spec:
      containers:
      - name: app
        image: registry.example.org/sales/shop-NUMBER:v1
        ports:
        - containerPort: 8080
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
`
	rolloutHead  = "---\napiVersion: ballast.dev/v1alpha1\nkind: Rollout\nmetadata:\n  name: shop-NUMBER\nspec:\n"
	smallRollout = rolloutHead + smallPods + "  ingress: {hosts: [shop-NUMBER.example.org], backendPort: 8080}\n  strategy: {canary: {steps: [{setWeight: 10}, {pause: {}}]}}\n"
	deployment   = "---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: shop-NUMBER\nspec:\n" + smallPods
	configMap    = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop-NUMBER}\n"
)

// numbered repeats a text, as often as asked or as fits in the largest file.
func numbered(text string, count int) string {
	var all strings.Builder
	for i := 0; i < count && all.Len()+2*len(text) < largestFile-100; i++ {
		all.WriteString(strings.ReplaceAll(text, "NUMBER", fmt.Sprint(i)))
	}
	return all.String()
}

func flowList(item string, count int) string { return "[" + numbered(item+",", count) + "]\n" }

func bigFiles() map[string]func() string {
	padding := "        env:\n" + strings.Repeat("        - name: A_SETTING\n          value: some-text-of-usual-size\n", 17) // for the most objects to fill the largest file
	all := func(text string) func() string { return func() string { return numbered(text, mostObjects) } }
	return map[string]func() string{
		"rollouts":    all(strings.Replace(smallRollout, "        ports:", padding+"        ports:", 1)),
		"deployments": all(deployment + padding),
		"hollow":      all("---\n{apiVersion: ballast.dev/v1alpha1, kind: Rollout, spec: {}}\n"),
		"list": func() string {
			return "apiVersion: v1\nkind: List\nitems:\n" + numbered("-"+strings.ReplaceAll((deployment + padding)[3:len(deployment+padding)-1], "\n", "\n  ")+"\n", mostObjects)
		},
		"long-env":  all(rolloutHead + smallPods + "        env:\n" + strings.Repeat("        - name: A_SETTING_NUMBER\n          value: something\n", 2500)),
		"wrong-env": func() string { return numbered(rolloutHead+smallPods+"        env: "+flowList("1", 99_000), 10) },
		"maps": func() string {
			return numbered(configMap+"x: "+flowList(strings.Repeat("{a: ", 90)+"1"+strings.Repeat("}", 90), 440), 10)
		},
		"keys": func() string { return configMap + "x: {" + numbered("aNUMBER,", 999_000) + "}" },
		"flat": func() string { return configMap + "x: " + flowList("1", largestFile) },
		"aliases": func() string {
			return configMap + "a: &a " + strings.Repeat("x", 1<<20) + "\nb: " + flowList("*a", 900)
		},
		"deep": func() string {
			return configMap + "x: " + strings.Repeat("{a: ", 9000) + "1" + strings.Repeat("}", 9000)
		},
		"routed-surge": func() string {
			return numbered(rolloutHead+smallPods+"  replicas: 1900\n  ingress: {hosts: [shop.example.org], backendPort: 8080}\n  strategy: {canary: {maxSurge: 1, dynamicStableScale: true}}\n", 1)
		},
		"surge": func() string {
			return numbered(rolloutHead+smallPods+"  replicas: 1900\n  strategy: {canary: {maxSurge: 1, maxUnavailable: 0}}\n", 1)
		},
	}
}

// BenchmarkBigFiles runs the program, for its CPU time and peak memory: go test ./cmd/ballast -run - -bench BigFiles -benchtime 1x
func BenchmarkBigFiles(b *testing.B) {
	program, file := filepath.Join(b.TempDir(), "ballast"), filepath.Join(b.TempDir(), "big.yaml")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatal(err, string(output))
	}
	for name, content := range bigFiles() {
		for _, verb := range []string{"lint", "plan", "convert"} {
			b.Run(name+"/"+verb, func(b *testing.B) {
				if err := os.WriteFile(file, []byte(content()), 0o600); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					var stderr strings.Builder
					cmd := exec.CommandContext(b.Context(), program, verb, "-f", file)
					cmd.Stdout, cmd.Stderr = io.Discard, &stderr
					if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
						b.Fatal(err)
					}
					usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
					unit := map[string]float64{"linux": 1 << 10, "darwin": 1 << 20}[runtime.GOOS]
					b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "CPU-s")
					b.ReportMetric(float64(usage.Maxrss)/unit, "peak-MiB")
					if _, refusal, refused := strings.Cut(stderr.String(), "error: "); refused {
						b.Logf("%.160s", strings.TrimPrefix(refusal, file))
					}
				}
			})
		}
	}
}
