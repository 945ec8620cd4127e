"""Explanations by a language model that is shown a few examples, and is not trained."""
