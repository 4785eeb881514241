"""What runs a service as a process: its context, logging, metrics and probes."""
