"""The best possible schedule of a small workload, on OR-Tools CP-SAT."""

from edgesim.optimization.gaps import Optimum, optimum
from edgesim.optimization.printing import print_optimum

__all__ = ["Optimum", "optimum", "print_optimum"]
