{{- range $name, $role := include "annals.roles" . | fromYaml }}
{{- $settings := merge (dict "ANNALS_HOST" "0.0.0.0" "ANNALS_PORT" 8080 "ANNALS_DATA_DIR" "/data") $role.settings }}
{{- if ne $name "storage" }}
{{- $settings = merge $settings (dict "ANNALS_STORAGE_URL" (printf "http://%s-storage:8080" (include "annals.name" $))) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $role.name }}
  labels: {{ toJson $role.labels }}
spec:
  {{- if not $role.scaling.enabled }}
  replicas: {{ $role.replicas }}
  {{- end }}
  {{- if $role.ownsClaim }}
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels: {{ toJson $role.labels }}
  template:
    metadata:
      labels: {{ toJson $role.labels }}
      annotations: {{ merge $role.podAnnotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") | toJson }}
    spec:
      # A Service named annals would otherwise set ANNALS_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      {{- with $role.serviceAccountName }}
      serviceAccountName: {{ . }}
      {{- end }}
      terminationGracePeriodSeconds: {{ add (get $settings "ANNALS_SHUTDOWN_SECONDS" | default 20) 10 }}
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $role.nodeSelector }}
      tolerations: {{ toJson $role.tolerations }}
      {{- if $role.sharesNode }}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {{ omit $role.labels "app.kubernetes.io/component" | toJson }}
                matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [query, worker] }]
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ toJson $role.labels }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: annals
          image: {{ printf "%s:%s" $.Values.image.repository (toString ($.Values.image.tag | default $.Chart.AppVersion)) | quote }}
          args: [serve, {{ $name }}]
          ports:
            - { name: http, containerPort: 8080 }
          env:
            {{- range $setting, $value := $settings }}
            {{- if not (or (has $setting $role.secretKeys) (kindIs "invalid" $value)) }}
            {{- /* A list is joined, but for rules, which are JSON. Kubernetes would expand $(…). */}}
            {{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
            {{- if and (kindIs "slice" $value) (ne $setting "ANNALS_RETENTION_RULES") }}{{ $text = join "," $value }}{{ end }}
            - { name: {{ $setting }}, value: {{ $text | replace "$" "$$" | toJson }} }
            {{- end }}
            {{- end }}
            {{- range $role.secretKeys }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: { name: {{ $role.secretName | default $.Values.secretName }}, key: {{ . }} }
            {{- end }}
          # An outage of a store or a bus fails only /readyz. It is waited out, and no restart would help.
          startupProbe:
            httpGet: { path: /livez, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /livez, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 8
          {{- if has $name (list "storage" "query") }}
          # Annals stops listening at once, and its Service takes a moment to stop sending to it.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          {{- end }}
          resources: {{ toJson $role.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: {{ prepend $role.volumeMounts (dict "name" "data" "mountPath" "/data") | toJson }}
      {{- $data := dict "name" "data" "emptyDir" dict }}
      {{- if $role.claim }}
      {{- $data = dict "name" "data" "persistentVolumeClaim" (dict "claimName" $role.claim) }}
      {{- end }}
      volumes: {{ prepend $role.volumes $data | toJson }}
{{- end }}
