"""Column names: how they are compared, which ones are conventional, and how clashes are settled."""

import re
from collections.abc import Container, Iterable

# Within a role, a name in an earlier group wins over one in a later group.
TEXT_NAMES = (
    {"text", "texts"},
    {"review", "sentence", "tweet", "comment", "message", "body", "content", "document", "utterance"},
)
LABEL_NAMES = (
    {"label", "labels"},
    {"class", "category", "target", "sentiment", "rating", "stars", "intent", "topic", "tags", "emotion"}
    | {"polarity", "score", "overall"},
)
NEVER_LABEL_NAMES = {
    *("id", "index", "row", "user", "username", "author", "reviewer", "customer", "product", "item", "asin"),
    *("date", "time", "timestamp", "year", "split", "fold", "prediction", "confidence"),
}
CONVENTIONAL_NAMES = NEVER_LABEL_NAMES.union(*TEXT_NAMES, *LABEL_NAMES)


def fold(name: str) -> str:
    return name.strip().casefold()


def words(name: str) -> list[str]:
    """The words of `review_text`, `reviewText` or `Review Text`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def free_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def distinct_names(names: Iterable[str]) -> list[str]:
    """Name blank columns by their position, and number repeated names."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        taken[free_name(name or str(position), taken)] = None
    return list(taken)
