{{- range $role := include "annals.roles" . | fromYaml }}
{{- if $role.ownsClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $role.name }}
  labels: {{ toJson $role.labels }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteOnce]
  {{- with $role.persistence.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: { storage: {{ $role.persistence.size }} }
{{- end }}
{{- end }}
