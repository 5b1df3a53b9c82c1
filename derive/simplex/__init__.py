"""Models whose unknown is a vector of probabilities."""
