{{- range $role := include "annals.roles" . | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $role.name }}
  labels: {{ toJson $role.labels }}
spec:
  maxUnavailable: 1
  # In an outage of a store no pod is ready, which must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson $role.labels }}
{{- end }}
