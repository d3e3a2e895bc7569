{{- range $name, $role := include "annals.roles" . | fromYaml }}
{{- if has $name (list "storage" "query") }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $role.name }}
  labels: {{ toJson $role.labels }}
spec:
  selector: {{ toJson $role.labels }}
  ports:
    - { name: http, port: 8080, targetPort: http }
{{- end }}
{{- end }}
