"""The built-in policies. They use only what `edgesim` offers to any user's policy."""
