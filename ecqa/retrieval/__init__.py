"""XR: rankers order a corpus for a tuple, and selectors pick from the top."""
