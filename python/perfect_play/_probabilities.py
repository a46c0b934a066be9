"""Probabilities from another package's model, which must add up to 1."""

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Rational, Real
from typing import Any

from ._errors import UnsupportedError

# How far arithmetic in double and in single precision may leave a total from 1.
NOISE, SINGLE_NOISE = 1e-9, 1e-6
MAX_DENOMINATOR = 6**4


def weights_of(probabilities: Sequence[Any], what: str, where: object) -> Sequence[Any]:
    """The odds that the probabilities stand for. `what` and `where` name them in an error."""
    for probability in probabilities:
        is_number = isinstance(probability, float | Real | Decimal) and not isinstance(probability, bool)
        if not (is_number and probability >= 0):
            raise UnsupportedError(f"a probability of {what} {where!r} is {probability!r}, and must be from 0 to 1")
    if all(not isinstance(probability, float) and isinstance(probability, Rational) for probability in probabilities):
        if (total := sum(probabilities)) == 1:
            return probabilities
    else:
        is_single = any(getattr(probability, "itemsize", 8) < 8 for probability in probabilities)
        floats = [float(probability) for probability in probabilities]
        total = math.fsum(floats)
        adds_up = abs(total - 1) <= (SINGLE_NOISE if is_single else NOISE)
        if total < 2 and (numerators := repeating(floats, adds_up)):
            return numerators
        if adds_up:
            return floats
    raise UnsupportedError(f"the probabilities of {what} {where!r} add up to {total}, not to 1")


def repeating(probabilities: list[float], adds_up: bool) -> list[int] | None:
    """The numerators of simple fractions that add up to 1, if these are their decimals cut short, as 0.333333 is."""
    # A float's digits past the fifteenth are noise.
    places = [min(-int(Decimal(repr(probability)).as_tuple().exponent), 15) for probability in probabilities]
    # Decimals that make sense as they stand are taken for fractions only on strong evidence.
    least, largest = (6, 12) if adds_up else (3, min(round(10 ** (max(places) / 3)), MAX_DENOMINATOR))
    slack = [0.95 * 10.0**-count if count >= least else 0 for count in places]
    for denominator in range(2, largest + 1):
        numerators = []
        for probability, allowed in zip(probabilities, slack, strict=True):
            numerator = round(probability * denominator)
            if abs(probability - numerator / denominator) > (allowed if numerator else 0):
                break
            numerators.append(numerator)
        else:
            if sum(numerators) == denominator:
                return numerators
    return None
