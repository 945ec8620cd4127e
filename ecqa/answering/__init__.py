"""Do explanations help a model to answer? See docs/systems.md."""
