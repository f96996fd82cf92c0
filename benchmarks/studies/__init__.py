"""Studies of the agents. Each prints Markdown for its page in docs/, and keeps its files in outputs/."""
