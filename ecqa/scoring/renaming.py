"""Put one choice's name in the place of another's."""

import re
from collections.abc import Mapping


def renamed(text: str, names: Mapping[str, str]) -> str:
    """All at once, so that two can change places. A plural goes too. All texts are cleaned."""
    if not (longest_first := sorted(filter(None, names), key=len, reverse=True)):
        return text
    pattern = rf"\b({'|'.join(map(re.escape, longest_first))})(?:e?s)?\b"
    return re.sub(pattern, lambda found: names[found[1]], text)
