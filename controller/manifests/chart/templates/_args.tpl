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
