{{/* A release's name may be longer than leaves room for a role's. */}}
{{- define "annals.name" -}}
{{ .Release.Name | trunc 46 | trimSuffix "-" }}
{{- end }}

{{/* The roles that are enabled, as YAML: each with its defaults, its object's name and its labels. */}}
{{- define "annals.roles" -}}
{{- $roles := dict }}
{{- range $name, $given := .Values.roles }}
  {{- $role := mustMergeOverwrite (deepCopy $.Values.defaults) (deepCopy $given) }}
  {{- if $role.enabled }}
    {{- $_ := set $role "name" (printf "%s-%s" (include "annals.name" $) $name) }}
    {{- $_ := set $role "labels" (dict "app.kubernetes.io/name" "annals" "app.kubernetes.io/instance" $.Release.Name "app.kubernetes.io/component" $name) }}
    {{- $_ := set $role "settings" (mustMergeOverwrite (deepCopy $.Values.settings) $role.settings) }}
    {{- $_ := set $role "secretKeys" (concat $.Values.secretKeys $role.secretKeys | uniq) }}
    {{- $_ := set $role "ownsClaim" (and (not (empty $role.persistence.size)) (empty $role.persistence.existingClaim)) }}
    {{- $_ := set $roles $name $role }}
  {{- end }}
{{- end }}
{{- toYaml $roles }}
{{- end }}
