"""Normal vectors with unknown mean, coefficients, variance or covariance, in matrix notation."""
