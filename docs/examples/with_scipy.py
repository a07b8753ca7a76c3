"""SciPy's weighted Minkowski distance is the root of lp_error."""

from scipy.spatial.distance import minkowski


def lp_error(px, eta, eta_hat, p):
    return minkowski(eta, eta_hat, p, w=px) ** p
