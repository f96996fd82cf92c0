"""What a scenario would ask of its system, worked out before anything is simulated."""

from edgesim.validation.printing import print_validation
from edgesim.validation.study import Validation, validate

__all__ = ["Validation", "print_validation", "validate"]
