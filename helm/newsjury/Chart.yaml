apiVersion: v2
name: newsjury
description: Turns a stream of financial news into governed, explainable trading signals.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [kafka, news, trading-signals]
