"""From runs to conclusions: means, intervals, paired tests and who won."""
