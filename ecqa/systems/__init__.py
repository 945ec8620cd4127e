"""The systems, each a chain of steps. See `step.py`, and docs/extending.md."""
