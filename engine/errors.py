"""The one error that the engine raises on purpose."""


class Refusal(Exception):
    """A request that cannot work. The message says why, and what to change."""

    def __init__(self, message: str, code: str = "invalid_options") -> None:
        super().__init__(message)
        self.code = code
