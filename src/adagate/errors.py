"""The errors that users are meant to read: each gives the cause, what was found and the next step."""


class AdagateError(ValueError):
    """Something the user can put right. The command line prints it without a traceback."""


class DataError(AdagateError):
    """A table, text or label cannot be used as it is."""


class ModelFileError(AdagateError):
    """A model file is damaged, foreign or too new."""
