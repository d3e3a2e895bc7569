{{- range $name, $role := include "annals.roles" . | fromYaml }}
{{- if $role.scaling.enabled }}
{{- $pods := printf `namespace=%q,pod=~"%s-.+",source=%q` $.Release.Namespace $role.name (trimPrefix "ingestor-" $name) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ $role.name }}
  labels: {{ toJson $role.labels }}
spec:
  scaleTargetRef: { name: {{ $role.name }} }
  # Never none, since the pods are what measures the lag.
  minReplicaCount: {{ max $role.replicas 1 }}
  maxReplicaCount: {{ $role.scaling.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "prometheusUrl must be set to scale on lag" $.Values.prometheusUrl | quote }}
        # Each pod measures the whole bus. More of them would do nothing for a lag that an outage makes.
        query: {{ printf "max(annals_source_lag_messages{%s} * annals_source_up{%s})" $pods $pods | toJson }}
        threshold: {{ $role.scaling.lagPerReplica | int64 | quote }}
{{- end }}
{{- end }}
