"""The learned policies. Only `tensors` and `compiled` import TensorFlow, and only at the first pick."""
