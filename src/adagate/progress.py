"""How long jobs tell their front end what they are doing."""


class Progress:
    """Ignores everything. A front end overrides what it shows."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as a choice made for them."""

    def advance(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of `task` are finished."""

    def held_out(self, loss: float, accuracy: float) -> None:
        """An epoch has ended with these scores on the held-out rows."""


class Part(Progress):
    """One of several like jobs. All but the first are quiet, since they would make the same remarks."""

    def __init__(self, whole: Progress, name: str, *, is_quiet: bool) -> None:
        self._whole = whole
        self._name = name
        self._is_quiet = is_quiet
        self.curve: list[tuple[float, float]] = []

    def note(self, message: str) -> None:
        if not self._is_quiet:
            self._whole.note(f"{self._name}: {message}")

    def advance(self, task: str, done: int, total: int) -> None:
        self._whole.advance(f"{self._name}: {task}", done, total)

    def held_out(self, loss: float, accuracy: float) -> None:
        self.curve.append((loss, accuracy))


SILENT = Progress()
