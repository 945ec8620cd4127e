"""Readers, cleaning, stem matching, corpora and table schemas."""
