{{- /* The controller's arguments, in the order that `ballast install` gives them. */}}
{{- define "ballast.args" }}
{{- $args := list "controller" }}
{{- if .Values.singleNamespace }}
{{- $args = append $args (print "--namespace=" .Release.Namespace) }}
{{- end }}
{{- range list "configmap" "secret" "pcs" }}
{{- if get $.Values.support . }}
{{- $args = append $args (print "--enable-" . "-support") }}
{{- end }}
{{- end }}
{{- concat $args .Values.flags | toJson }}
{{- end }}

{{- /* The same for the dashboard. */}}
{{- define "ballast.dashboardArgs" }}
{{- $args := list "dashboard" "--address=:3100" }}
{{- if .Values.singleNamespace }}
{{- $args = append $args (print "--namespace=" .Release.Namespace) }}
{{- end }}
{{- with .Values.dashboard }}
{{- $args = append $args (print "--url=" .url) }}
{{- $args = append $args (print "--oidc-issuer=" (required "set dashboard.oidc.issuer" .oidc.issuer)) }}
{{- $args = append $args (print "--oidc-client-id=" (required "set dashboard.oidc.clientID" .oidc.clientID)) }}
{{- range .oidc.scopes }}
{{- $args = append $args (print "--oidc-scope=" .) }}
{{- end }}
{{- end }}
{{- toJson $args }}
{{- end }}
