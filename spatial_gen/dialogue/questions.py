"""The one question that tells the likely candidates apart. Its options are the speaker's descriptions of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec.structs import replace

from spatial_gen.dialogue.bands import Group, bandings
from spatial_gen.dialogue.verdicts import Ranked
from spatial_gen.english.realiser import realise, stands_bare
from spatial_gen.english.tree import SOMETHING, Noun, Utterance
from spatial_gen.listener.model import Model
from spatial_gen.speaker.agents import Speaker
from spatial_gen.speaker.language import COMPARES, SIDED
from spatial_gen.speaker.planner import Found
from spatial_gen.speaker.table import Said
from spatial_gen.world.index import Index
from spatial_gen.world.levels import HOLDS, UNKNOWN

MOST_OPTIONS = 3
WORTH_ASKING = 0.01  # times the best candidate's probability
MOST_TOLD_APART = 200  # candidates, past which the rest are left out of a question
COVERED = 0.75  # of the candidates' probability: if single objects cover less, groups are tried too
MISSED = 0.5  # the cost of an answer that is none of the options, beside the doubt that is left
BLUR = 1.2  # times the cost of bands, since a person may draw their borders elsewhere
_ONE = Noun("one")


@dataclass(frozen=True, slots=True)
class Option:
    """One object, or a group."""

    text: str
    ids: tuple[str, ...]
    utterance: Utterance = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Question:
    """`among` are the ids of the objects that its options tell apart."""

    text: str
    options: tuple[Option, ...]
    among: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "options": [{"text": each.text, "ids": list(each.ids)} for each in self.options],
        }


def question_about(
    index: Index, model: Model | None, ranked: Sequence[Ranked], asked: Utterance | None = None
) -> Question:
    """Its options are the likeliest objects or, where three would leave too much out, groups of them.

    A group with several labels goes by the noun that was `asked` for.
    """
    least = WORTH_ASKING * ranked[0].probability
    chances = {
        each.number: each.probability for each in ranked[:MOST_TOLD_APART] if each.probability >= least
    }
    # A lone candidate is told from everything, so that the person can see whether it is the one.
    told_apart = index.kept(_Descriptions, model, frozenset(chances) if len(chances) > 1 else None)
    options, planner = _distinct(told_apart.of(list(chances)[:MOST_OPTIONS])), told_apart.planner
    alone = [members[0] for _, members in options if len(members) == 1]
    if sum(chances[g] for g in alone) < COVERED * sum(chances.values()):
        nouns = {planner.naming.heads[g] for g in chances}
        shared = asked.noun if asked and asked.noun.kind == "class" else SOMETHING
        banded = bandings(index, nouns.pop() if len(nouns) == 1 else shared, chances)
        ways = [(1.0, options), (1.0, told_apart.groups(chances)), *((BLUR, bands) for bands in banded)]
        options = min(ways, key=lambda way: way[0] * _cost(way[1], chances))[1]
    if len(options) == 1 and len(options[0][1]) > 1 and len(options[0][1]) <= MOST_OPTIONS:
        options = [
            (Utterance(Noun(index.ids[g], "id")), [g]) for g in options[0][1]
        ]  # no words tell them apart
    trees, worded, ids = [], [], index.ids
    for tree, members in options:
        trees.append(tree := replace(tree, definite=False) if len(members) > 1 else tree)
        worded.append(Option(realise(tree), tuple([ids[g] for g in members]), tree))
    if asked and asked.modifiers and all(each.level >= HOLDS for each in ranked if each.number in chances):
        trees[0] = _as_qualified(trees[0], asked)
    return Question(_asked(trees), tuple(worded), tuple([ids[g] for g in chances]))


def _as_qualified(option: Utterance, asked: Utterance) -> Utterance:
    """With the colour that was asked for: "the leftmost jar" would be false of the leftmost white one."""
    kinds = {each.kind for each in option.modifiers}
    if "comparison" not in kinds or "color" in kinds:
        return option
    colors = [each for each in asked.modifiers if each.kind == "color" and each.role == "stated"]
    return replace(option, modifiers=(*colors, *option.modifiers))


def _cost(options: list[Group], chances: dict[int, float]) -> float:
    """The chance that two draws of a candidate differ and yet get the same answer, plus that for a "no"."""
    total, answers = sum(chances.values()), [members for _, members in options]
    answers.append(list(chances.keys() - {g for members in answers for g in members}))
    shares = [[chances.get(g, 0) / total for g in members] for members in answers]
    return sum(sum(own) ** 2 - sum([share**2 for share in own]) for own in shares) + MISSED * sum(shares[-1])


class _Descriptions:
    """The speaker's descriptions of objects `among` some candidates, each worked out once."""

    def __init__(self, index: Index, model: Model | None, among: frozenset[int] | None) -> None:
        self._speaker = index.kept(_speaker, model)
        self.planner = self._speaker.planner(index, among=among)
        self._known: dict[int, Group] = {}
        self._phrases: dict[frozenset[int], Callable[[], Said]] | None = None

    def of(self, targets: list[int]) -> list[Group]:
        """Each target's description, with the target and the other candidates that it may be true of."""
        if new := [g for g in targets if g not in self._known]:
            found = self.planner.best(new, [self._speaker.focused()], self._speaker.max_size, 1, careful=True)
            self._known |= {g: self._group(g, found[g][0][0]) for g in new}
        return [self._known[g] for g in targets]

    def _group(self, target: int, found: Found) -> Group:
        utterance, rivals = found.said.utterance, []
        if found.rivals:
            denotation = self.planner.hear(utterance)[0]
            rivals = [g for g in denotation.objects[denotation.levels >= UNKNOWN].tolist() if g != target]
        return utterance, [target, *rivals]

    def groups(self, chances: dict[int, float]) -> list[Group]:
        """Phrases that fit no candidate in common, each as near as can be to an even share of the probability left."""
        if self._phrases is None:
            self._phrases = self._plain_phrases(list(chances))
        chosen: list[Group] = []
        left = dict(chances)
        for remaining in range(MOST_OPTIONS, 0, -1):
            share = sum(left.values()) / remaining
            if free := [members for members in self._phrases if members <= left.keys()]:
                best = min(free, key=lambda members: abs(sum([chances[g] for g in members]) - share))
                chosen.append((self._phrases[best]().utterance, [g for g in chances if g in best]))
                left = {g: p for g, p in left.items() if g not in best}
        return chosen

    def _plain_phrases(self, targets: list[int]) -> dict[frozenset[int], Callable[[], Said]]:
        """For each set of some of the targets that a phrase fits, the likeliest that needs no comparison or view."""
        found: dict[frozenset[int], Callable[[], Said]] = {}
        for table in self.planner.tables(targets):
            options, rows = table.options, set()
            numbers = (options["slots"] & (COMPARES | SIDED) == 0).nonzero()[0]
            numbers = numbers[(-options["chance"][numbers]).argsort(kind="stable")]
            for number, (target, row) in zip(
                numbers.tolist(), options[["target", "row"]][numbers].tolist(), strict=True
            ):
                if row not in rows and len(members := frozenset(table.fitting(target, [number]))) < len(
                    targets
                ):
                    found.setdefault(members, partial(table.say, target, [number]))
                rows.add(row)
        return found


def _speaker(_: Index, model: Model | None) -> Speaker:
    return Speaker(model=model)


def _distinct(options: list[Group]) -> list[Group]:
    """Without any option whose object an earlier one has."""
    kept: list[Group] = []
    covered: set[int] = set()
    for option in options:
        if option[1][0] not in covered:
            kept.append(option)
        covered.update(option[1])
    return kept


def _asked(trees: list[Utterance]) -> str:
    """
    >>> from spatial_gen.english.tree import Modifier
    >>> _asked([Utterance(Noun("cup"), (Modifier("color", color),)) for color in ("white", "blue")])
    'The white cup or the blue one?'
    """
    if len(trees) == 1:
        [tree] = trees
        if not tree.definite and not tree.size:
            return f"Which {realise(tree).removeprefix('one ')} do you mean?"
        return (
            f"{_capital(realise(tree))}: is that the one?" if tree.view else f"Do you mean {realise(tree)}?"
        )
    if len(views := {tree.view for tree in trees} - {None}) == 1:  # said once, at the start
        [view] = views
        trees = [replace(tree, view=view) for tree in trees]
    texts = [_shortened(tree, before) for before, tree in zip([None, *trees], trees, strict=False)]
    comma = ";" if any("," in text for text in texts[1:]) else ","
    listed = f"{f'{comma} '.join(texts[:-1])}{comma * (len(texts) > 2 or comma == ';')} or {texts[-1]}?"
    return f"Do you mean {listed}" if stands_bare(trees[0].noun) and not trees[0].view else _capital(listed)


def _shortened(tree: Utterance, before: Utterance | None) -> str:
    """An option without the noun and the view of the one before it."""
    if before is None:
        return realise(tree)
    is_numbered = any(modifier.kind == "number" for modifier in tree.modifiers)
    again = tree.noun == before.noun and tree.noun.kind == "class" and tree.size > 0 and not is_numbered
    short = replace(
        tree, noun=_ONE if again else tree.noun, view=None if before.view == tree.view else tree.view
    )
    return realise(short).replace("one of the ones ", "one ")


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
