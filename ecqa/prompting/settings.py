"""The prompted systems' settings. Checking them needs no torch."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt

from ecqa.settings import Block


def checked_address(address: str) -> str:
    """It is stored with the parameters, so it may hold no secret. Nor does the message quote it."""
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("a server's address is like http://localhost:8000/v1")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("an address takes no password or query; put the key in OPENAI_API_KEY")
    return address


class Prompted(Block):
    # On the hub or in a folder; or with a server, its name there.
    model: str
    server: Annotated[str, AfterValidator(checked_address)] | None
    concurrency: Annotated[int, Field(ge=1, le=256)]
    # A file like prompt.toml. None is that one.
    prompt: str | None
    # How many of its examples are shown. None is all of them.
    examples: NonNegativeInt | None
    max_tokens: PositiveInt


DEFAULT = Prompted(
    model="ibm-granite/granite-3.3-2b-instruct@707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    server=None,
    concurrency=8,
    prompt=None,
    examples=None,
    max_tokens=64,
)
