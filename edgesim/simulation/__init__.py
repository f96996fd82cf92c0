"""The model in SimPy. It knows nothing of files, pandas, TensorFlow or the terminal."""
