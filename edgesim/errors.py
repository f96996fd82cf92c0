"""The two ways in which edgesim fails. Both carry a message that is complete without a traceback."""


class InputError(ValueError):
    """Something the user supplied is wrong, and nothing has been simulated. The command line exits with 2."""


class RunError(RuntimeError):
    """A run or a training could not finish. The command line exits with 1."""
