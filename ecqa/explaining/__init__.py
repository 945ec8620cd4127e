"""Explain new questions with the models that the pipeline trained."""
