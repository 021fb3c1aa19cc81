"""The networks' parts, in torch. The names below are public, for use in other networks."""

from adagate.nn.dropout import LeakyDropout
from adagate.nn.gate import AdaptiveGate, valve

__all__ = ["AdaptiveGate", "LeakyDropout", "valve"]
