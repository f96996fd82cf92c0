"""Conclusions for people: the printed table, Markdown and LaTeX, figures and report.html."""
