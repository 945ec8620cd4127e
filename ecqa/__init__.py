"""Explanations for multiple-choice commonsense questions: retrieve, generate and score them."""
