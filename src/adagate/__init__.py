"""A text and review classifier that trains on a laptop and predicts at fastText's speed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from adagate.errors import AdagateError

if TYPE_CHECKING:
    from adagate.estimator import TextClassifier
    from adagate.runtime.model import Model, load

__version__ = "0.1.0"
__all__ = ["AdagateError", "Model", "TextClassifier", "load"]

# Imported on first use, so that `adagate --help` starts at once and prediction needs no training library.
_HOMES = {
    "load": "adagate.runtime.model",
    "Model": "adagate.runtime.model",
    "TextClassifier": "adagate.estimator",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'adagate' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
