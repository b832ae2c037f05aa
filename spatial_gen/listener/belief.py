"""From what a text's root denotes to p_L(o | w), the chance that each object is the one meant.

    p_L(g | w) = trust(g) [(1 - a - b) p(g | NP) + a p(g | NP, g fits) + b literal(g)]

Where the text is clearly true of something, a share a of listeners consider only what it holds of, and a share b pick
among those by truth alone. So a unique description always leads to its target, and no habit makes a listener sure
between two objects that fit alike. Otherwise a = b = 0.

trust(g) is the product of a factor for everything said that is doubtful of g or could not be checked. The
probability that it takes away is the chance that nothing here is meant.
"""

import numpy as np

from spatial_gen.arrays import Floats, Levels
from spatial_gen.compiled import kernel, step
from spatial_gen.listener.features import Names
from spatial_gen.listener.model import Model
from spatial_gen.world.levels import CLEAR, DOUBTFUL, UNKNOWN

FITTING, LITERAL = 0.35, 0.47  # a and b
BY_TRUTH = np.array([0.0, 0.0, 0.25, 0.25, 1.0])  # literal(g) by level, before it is normalised

# The weights under this key are -log of trust's factors.
DOUBT = "doubt"
SAID: Names = (
    "noun",
    "color",
    "attribute",
    "number",
    "region",
    "place",
    "comparison",
    "relation",
    "loose",
    "logic",
)
DOUBTS: Names = (
    *(f"{level} {said}" for said in SAID for level in ("doubtful", "unknown")),
    *("absent landmark", "absent loose", "unknown word"),
)


@step
def tally(totals: Floats, weight: float, level: int) -> None:
    """Add a candidate to the four sums that `mixed` needs."""
    totals[0] += weight
    totals[1] += weight * (level >= UNKNOWN)
    totals[2] += BY_TRUTH[level]
    totals[3] += level == CLEAR


@step
def mixed(totals: Floats, weight: float, level: int, mixing: bool) -> float:
    """The bracket of the equation, for a candidate with this weight and level."""
    p = weight / totals[0] if weight > 0 else 0.0
    if mixing and totals[3] > 0 and totals[1] > 0:
        fitting = weight * (level >= UNKNOWN) / totals[1]
        p = (1 - FITTING - LITERAL) * p + FITTING * fitting + LITERAL * BY_TRUTH[level] / totals[2]
    return float(p)


@kernel
def _believe(
    weights: Floats, levels: Levels, mixing: bool, said: Levels, trust: Floats, totals: Floats, p: Floats
) -> None:
    """Fill `p`. `said` and `trust` have a row for each thing said, and `totals` is four zeros."""
    for g in range(len(p)):
        tally(totals, weights[g], levels[g])
    for g in range(len(p)):
        p[g] = mixed(totals, weights[g], levels[g], mixing)
        for row in range(len(said)):
            p[g] *= trust[row, said[row, g]]


def believed(
    model: Model, shares: Floats, levels: Levels, mixing: bool, kinds: Names, said: list[Levels]
) -> Floats:
    """p_L(g | w), given each candidate's level for each thing `said`, and the `kinds` of those among `SAID`."""
    p = np.empty(len(shares))
    _believe(shares, levels, mixing, np.array(said), model.kept(_trust_rows, kinds), np.zeros(4), p)
    return p


def _trust_rows(model: Model, kinds: Names) -> Floats:
    return model.kept(trust_table)[[SAID.index(kind) for kind in kinds]]


def trust_table(model: Model) -> Floats:
    """(`SAID`, levels): trust's factor for one thing said. Then a row with the factors for the other `DOUBTS`."""
    factors = np.exp(-model.theta("listener", ((DOUBT,),), DOUBTS)[0])
    table = np.ones((len(SAID) + 1, CLEAR + 1))
    table[:-1, [DOUBTFUL, UNKNOWN]], table[-1, :3] = factors[:-3].reshape(-1, 2), factors[-3:]
    return table
