"""How much one request may ask for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 4 * 1024**2
    rows: int = 10_000

    def for_explaining(self) -> "Limits":
        """An explanation costs as much as hundreds of predictions."""
        return Limits(min(self.body_bytes, 256 * 1024), min(self.rows, 32))
