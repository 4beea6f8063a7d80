"""The margins of the verdict rules, which are the same for all cases."""

from liplearn.schema import Positive, Strict


class Margins(Strict):
    rate: Positive = 0.03
    """How far below the predicted exponent a slope may lie, and how near it a sharp one lies."""
    decay: Positive = 0.05
    """The least slope against log(1 / n) that counts as tending to 0."""
    equality: Positive = 0.25
    """How far a measurement may lie from a predicted value, as a share of that value."""
    floor: Positive = 0.1
    """The same, for the level at which an error is predicted to stop."""
    law: Positive = 0.05
    """The same, for an error that a limit law predicts."""
    pointwise_law: Positive = 0.03
    """The same, for the mean gap at a point."""
    rounding: Positive = 1e-10
    """An error this small has tended to 0."""
