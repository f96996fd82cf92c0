"""The two ways in which edgesim fails. Both carry a message that is complete without a traceback."""


class InputError(ValueError):
    """Something the user supplied is wrong, and nothing has been simulated. The command line exits with 2."""

    @classmethod
    def missing_extra(cls, what: str, extra: str) -> "InputError":
        return cls(f"{what} needs the {extra} extra. Install it with: pip install 'edgesim[{extra}]'")


class RunError(RuntimeError):
    """A run or a training could not finish. The command line exits with 1."""
