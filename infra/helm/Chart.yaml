apiVersion: v2
name: annals
description: A self-hosted audit log that reads the buses your services already publish to
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
