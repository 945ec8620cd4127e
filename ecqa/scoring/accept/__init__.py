"""`accept`: how many readers would accept an explanation. docs/metrics.md defines it."""
