"""The linked generators. See docs/systems.md."""
