"""Similarity metrics, matching and statistics."""
