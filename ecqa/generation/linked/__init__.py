"""The linked generators. See docs/linked.md."""
