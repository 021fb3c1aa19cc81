"""The adaptive gate, which lets corpus statistics into uncertain features (AGA, eq. 6-8)."""

import torch
from jaxtyping import Float
from torch import Tensor, nn


def valve(confidence: Tensor, epsilon: float) -> Tensor:
    """Eq. 8: values within `epsilon` of one half pass, the rest become 0. `epsilon = 0` passes nothing."""
    if epsilon == 0:
        return torch.zeros_like(confidence)
    with torch.no_grad():
        is_open = (confidence - 0.5).abs() <= epsilon
    return confidence * is_open


class AdaptiveGate(nn.Module):
    """Projects features and statistics into one space, and adds the statistics where the valve is open.

    The space has `size` dimensions, by default as many as there are features.
    """

    def __init__(
        self, *, features: int, statistics: int, epsilon: float = 0.05, size: int | None = None
    ) -> None:
        super().__init__()
        if not 0 <= epsilon <= 0.5:
            raise ValueError(f"The valve needs 0 <= epsilon <= 0.5, but got {epsilon}.")
        self.project_features = nn.Linear(features, size or features)
        self.project_statistics = nn.Linear(statistics, size or features)
        self.epsilon = epsilon

    def forward(
        self, features: Float[Tensor, "*batch features"], statistics: Float[Tensor, "*batch statistics"]
    ) -> Float[Tensor, "*batch size"]:
        return self.with_valve(features, statistics)[0]

    def with_valve(self, features: Tensor, statistics: Tensor) -> tuple[Tensor, Tensor]:
        """The gated features, and what the valve passed for each."""
        semantic: Tensor = self.project_features(features)
        passed = valve(semantic.sigmoid(), self.epsilon)
        return semantic.relu() + passed * self.project_statistics(statistics), passed

    def extra_repr(self) -> str:
        return f"epsilon={self.epsilon}"
