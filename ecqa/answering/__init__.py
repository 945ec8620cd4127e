"""Do explanations help a model to answer? See docs/answering.md."""
