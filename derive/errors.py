"""The error that every layer raises for input that it refuses."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the place."""
