"""Our speed beside the tools that researchers use today. See docs/performance.md."""
