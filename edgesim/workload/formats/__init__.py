"""One reader for each trace format, and the parts that they share."""
