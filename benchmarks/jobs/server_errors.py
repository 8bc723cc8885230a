"""Keeps the requests that failed on the server, which are a tenth of the access log."""

from collections.abc import Iterator
from typing import Any

reads = "rows"


def mapper(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if row["status"] >= 500:
        yield row
