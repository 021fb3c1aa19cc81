"""How long jobs tell their front end what they are doing."""


class Progress:
    """Ignores everything. A front end overrides what it shows."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as a choice made for them."""

    def advance(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of `task` are finished."""


SILENT = Progress()
