"""What a policy that learns builds on: its hooks, and its model on disk."""
