"""Training a learning policy: its environments, the rounds of federation, and the folder that holds the result."""

from edgesim.training.trainer import TrainingResult, train

__all__ = ["TrainingResult", "train"]
