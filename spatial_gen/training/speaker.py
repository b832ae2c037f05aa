"""The learned speaker: p(phrase | o) is proportional to exp(theta_S . phi), over the target's single phrases.

Each phrase that a person said of the target is one observation. The data does not say which table "next to
the table" meant, so the likelihood sums over every item that the words fit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import optimize
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, GroupKFold
from tqdm import tqdm

from spatial_gen.arrays import Bools, Floats, Ints
from spatial_gen.english.parser import read
from spatial_gen.english.tree import Modifier, Phrase, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.io.corpus import Example
from spatial_gen.listener.features import Keys, Names
from spatial_gen.listener.model import Model, Weights
from spatial_gen.listener.nouns import fitted
from spatial_gen.listener.phrases import taped
from spatial_gen.listener.rows import TAPED, WIDTH
from spatial_gen.speaker.agents import Speaker
from spatial_gen.speaker.table import Table
from spatial_gen.training.likelihood import Scores
from spatial_gen.world.colors import spelling
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.scene import Scene

PENALTIES = (3.0, 30.0)
PENALTY = 3.0  # where none is chosen
FOLDS = 3


@dataclass(frozen=True)
class Choices:
    """The items of one scene's phrases, for the targets that people described.

    blocks  (keys, names, items, phi) for the items of each phrase
    target  each item's, counted from 0, and `offset` the logarithm of p(h | its landmark's noun)
    said    for each phrase that someone said, the items that it fits
    """

    scene: str
    blocks: list[tuple[Keys, Names, Ints, Floats]]
    target: Ints
    offset: Floats
    said: list[Ints]


class LogLinearSpeaker(BaseEstimator):  # type: ignore[misc]
    """A conditional logit with a latent choice, fitted by L-BFGS with an L2 `penalty`."""

    def __init__(self, penalty: float = PENALTY) -> None:
        self.penalty = penalty

    def fit(self, choices: Sequence[Choices], y: None = None) -> Self:
        likelihood = Likelihood(choices)

        def loss(theta: Floats) -> tuple[float, Floats]:
            value, gradient = likelihood(theta)
            return self.penalty * float(theta @ theta) / 2 - value, self.penalty * theta - gradient

        start = np.zeros(len(likelihood.parameters))
        theta = optimize.minimize(
            loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-5}
        ).x
        self.weights_: Weights = {}
        for (key, name), weight in sorted(zip(likelihood.parameters, theta.round(2).tolist(), strict=True)):
            if weight:
                self.weights_.setdefault(key, {})[name] = weight
        return self

    def score(self, choices: Sequence[Choices], y: None = None) -> float:
        """The mean log-likelihood of a phrase."""
        likelihood = Likelihood(choices)
        theta = np.array([self.weights_.get(key, {}).get(name, 0.0) for key, name in likelihood.parameters])
        return likelihood(theta)[0] / sum(len(each.said) for each in choices)


class Likelihood:
    """Of what people said, in logarithms. Its gradient is phi expected of what fits, less phi expected of all."""

    def __init__(self, choices: Sequence[Choices]) -> None:
        self._scores, targets, said, count = Scores(), [], [], 0
        for each in choices:
            items = self._scores.reserve(len(each.target))
            for keys, names, own, phi in each.blocks:
                self._scores.add(keys, names, items[own], phi)
            targets.append(count + each.target)
            said += [items[own] for own in each.said]
            count += each.target.max() + 1
        self.parameters = self._scores.close()
        self.target, self.offset = np.concatenate(targets), np.concatenate([each.offset for each in choices])
        self.fits, self.phrase = np.concatenate(said), np.repeat(np.arange(len(said)), [*map(len, said)])
        self.counts = np.bincount(self.target[[own[0] for own in said]], minlength=count)

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        weights = np.exp(np.clip(self._scores.forward(theta) + self.offset, -50, 50))
        p = weights / np.bincount(self.target, weights)[self.target]
        chance = np.bincount(self.phrase, p[self.fits])
        meant = np.bincount(self.fits, p[self.fits] / chance[self.phrase], minlength=len(p))
        return float(np.log(chance).sum()), self._scores.backward(
            (meant - p * self.counts[self.target]).round(12)
        )


def fit_speaker(
    scenes: Sequence[tuple[Scene, list[Example]]], penalty: float | None = None, progress: bool = False
) -> LogLinearSpeaker | None:
    """Without a penalty, choose one by cross-validation over scenes. None if nobody said a phrase that we have."""
    listed = tqdm(scenes, "listing phrases", unit=" scenes", disable=not progress, leave=False)
    if not (found := [each for scene, examples in listed for each in observe(scene, examples)]):
        return None
    ids = [each.scene for each in found]
    if penalty is not None or len(set(ids)) < FOLDS:
        return LogLinearSpeaker(PENALTY if penalty is None else penalty).fit(found)
    search = GridSearchCV(LogLinearSpeaker(), {"penalty": PENALTIES}, cv=GroupKFold(FOLDS))
    best: LogLinearSpeaker = search.fit(found, groups=ids).best_estimator_
    return best


def observe(scene: Scene, examples: list[Example]) -> Iterator[Choices]:
    """Commands are left out: a robot that stands before its work is told less than a stranger would need."""
    index = index_of(scene)
    trees: dict[int, list[Utterance]] = defaultdict(list)
    for example in examples:
        if not example.action:
            trees[index.twins[index.number[example.target]]] += read(
                example.utterance, index.kept(Vocabulary.of)
            ).heads[:1]
    for table in Speaker("learned", model=_UNFITTED).planner(index).tables(trees):
        if len(table.options):
            blocks, option, offset, senses = _items(table)
            target, witness = table.options["target"][option], table.options["witness"][option]
            said: list[Ints] = [
                items
                for g in table.targets.tolist()
                for tree in trees[g]
                for fits in _fitting(index, tree, senses, witness)
                if len(items := np.flatnonzero(fits & (target == g)))
            ]
            if said:
                yield Choices(scene.id, blocks, np.unique(target, return_inverse=True)[1], offset, said)


_UNFITTED = Model({}, {})


def _items(table: Table) -> tuple[list[tuple[Keys, Names, Ints, Floats]], Ints, Floats, Ints]:
    """The table's items in blocks, and each one's option, offset and `_sense`."""
    options, inventory = table.options, table.inventory
    groups, marks, keys = inventory.groups, inventory.marks, inventory.keys
    asked = table.rows.take(options["row"])
    asked["out"], asked["least"] = np.arange(len(asked)), options["level"]
    for group in range(len(table.nouns)):
        own = options["group"] == group
        asked["only"][own] = groups.objects[groups.starts[group] : groups.starts[group + 1]].searchsorted(
            options["target"][own]
        )
    items, phi = taped(partial(table.weigh, asked, len(asked), np.zeros((len(keys), WIDTH))))
    rows, offsets = asked.take(items[:, 0]), np.zeros(len(items))
    blocks: list[tuple[Keys, Names, Ints, Floats]] = []
    for mark, entry in (("mark", items[:, 1]), ("other", items[:, 2])):
        offsets[entry >= 0] += np.log(marks.shares[(marks.starts[rows[mark]] + entry)[entry >= 0]])
    for number in np.unique(rows["keys"]).tolist():
        own = np.flatnonzero(rows["keys"] == number)
        names = TAPED[rows["kind"][own[0]]]
        blocks.append((keys[number], names, own, phi[own, : len(names)]))
    return blocks, items[:, 0], offsets, np.array([*map(_sense, inventory.said)])[rows["keys"]]


def _sense(said: Modifier | Phrase) -> int:
    return hash((said.relation if isinstance(said, Phrase) else spelling(said.name), said.rank))


def _fitting(index: Index, tree: Utterance, senses: Ints, witnesses: Ints) -> Iterator[Bools]:
    """For each thing that the tree states of its head, the items that say it."""
    stated: tuple[Modifier | Phrase, ...] = (*tree.modifiers, *tree.relations)
    for said in stated:
        if not said.negated and said.role == "stated":
            landmarks = said.landmarks if isinstance(said, Phrase) else ()
            meant = [h for landmark in landmarks for h in index.kept(fitted, landmark.noun)]
            yield (senses == _sense(said)) & (np.isin(witnesses, meant) | (not landmarks))
