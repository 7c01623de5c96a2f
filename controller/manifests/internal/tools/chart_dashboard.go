package main

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/manifests"
)

const dashboardValues = `
# The shared dashboard runs if it has a url. It needs the Secret ballast-dashboard: see docs/shared-dashboard.md.
dashboard:
  url: ""
  oidc: {issuer: "", clientID: "", scopes: []}
  ingress: {className: "", tlsSecret: "", annotations: {}}
`

const dashboardHost = "(urlParse $.Values.dashboard.url).hostname"

var dashboardExpressions = strings.NewReplacer(
	"VALUE_dashboardArgs", `{{ include "ballast.dashboardArgs" . }}`,
	"VALUE_host", "{{ quote "+dashboardHost+" }}",
	"VALUE_path", `{{ (urlParse .Values.dashboard.url).path | trimSuffix "/" | default "/" | quote }}`,
	"  tls: VALUE_tls", "  {{- with .Values.dashboard.ingress.tlsSecret }}\n  tls: [{hosts: [{{ quote "+dashboardHost+" }}], secretName: {{ quote . }}}]\n  {{- end }}",
)

// dashboardTemplate returns the objects of `ballast install --dashboard-url`.
func dashboardTemplate(namespace string) (string, error) {
	objects, err := manifests.Dashboard(manifests.DashboardOptions{Namespace: namespace, Host: "VALUE_host", Path: "VALUE_path"})
	text := "{{- if .Values.dashboard.url }}\n"
	for _, object := range objects {
		content, unwritten := dashboardObject(object)
		text, err = text+"---\n"+withExpressions(dashboardExpressions.Replace(string(content))), errors.Join(err, unwritten)
	}
	return text + "{{- end }}\n", err
}

func dashboardObject(object *unstructured.Unstructured) ([]byte, error) {
	var err error
	switch object.GetKind() {
	case "Deployment":
		err = markPod(object, map[string]string{"args": "VALUE_dashboardArgs"})
	case "Ingress":
		err = mark(object, map[string]any{
			"metadata.annotations":  "OPTIONAL_dashboard.ingress.annotations",
			"spec.ingressClassName": "OPTIONAL_dashboard.ingress.className",
			"spec.tls":              "VALUE_tls",
		})
	}
	if err != nil {
		return nil, err
	}
	return yaml.Marshal(object)
}
