"""The most that an input may hold. Each is far above anything in ECQA."""

MAX_CHOICES = 10
MAX_PROPERTIES = 100
MAX_CHARACTERS = 10_000
# A generator that never stops must still get its score.
MAX_SCORED_CHARACTERS = 1_000_000
