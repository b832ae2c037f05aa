"""A corpus as trials: each target, with what was said of it and how people guessed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeAlias

import numpy as np

from spatial_gen.arrays import Floats
from spatial_gen.dialogue.resolution import parse_in
from spatial_gen.english.parser import MAX_LENGTH
from spatial_gen.english.tree import Parse, Utterance
from spatial_gen.errors import InputError
from spatial_gen.evaluation.intervals import Sample
from spatial_gen.evaluation.meanings import Said, in_papers_language, meaning, spoken
from spatial_gen.io.corpus import Corpus, Example, load_corpus
from spatial_gen.io.files import PathLike
from spatial_gen.listener.denotation import Listener
from spatial_gen.listener.model import Model
from spatial_gen.resources import SCENES
from spatial_gen.speaker.agents import SPEAKERS
from spatial_gen.world.index import index_of
from spatial_gen.world.scene import Scene
from spatial_gen.world.things import degrees_of

SAMPLE = SCENES / "corpus"
HUMAN = "human"

Source: TypeAlias = Corpus | PathLike | None  # None is the sample


@dataclass(frozen=True, eq=False)
class Text:
    """An example, parsed."""

    scene: Scene
    example: Example
    parse: Parse

    @cached_property
    def utterance(self) -> Utterance | None:
        """What it says of its target."""
        return spoken(self.parse.heads[0]) if self.parse.heads else None

    @cached_property
    def said(self) -> Said | None:
        """None unless every word was read: the rest of a text could match what the whole does not."""
        if self.utterance is None or self.parse.unknown or len(self.parse.heads) > 1:
            return None
        listener = Listener(index_of(self.scene), None)
        listener.hear(self.utterance)
        return Said(
            meaning(self.utterance), None if listener.heading is None else degrees_of(listener.heading)
        )

    @cached_property
    def said_as_in_paper(self) -> Said | None:
        """None also where the paper's language cannot say it."""
        if self.utterance is None or self.said is None:
            return None
        index = index_of(self.scene)
        tree = in_papers_language(index, index.number[self.example.target], self.utterance)
        return Said(meaning(tree), self.said.heading) if tree else None

    def compared(self, paper: bool) -> Said | None:
        """What exact match compares, in English or in the paper's language."""
        return self.said_as_in_paper if paper else self.said

    @property
    def guesses(self) -> int:
        return len(self.example.guesses) or int(self.example.understood is not None)

    @property
    def success(self) -> float | None:
        """p_human(o | w): the share of its readers who picked the target."""
        if self.example.guesses:
            return self.example.guesses.count(self.example.target) / self.guesses
        return None if self.example.understood is None else float(self.example.understood)


@dataclass(frozen=True, eq=False)
class Trial:
    """One target. `references` are the texts that speakers are matched against."""

    target: str
    texts: tuple[Text, ...]
    references: tuple[Text, ...]

    def by(self, speaker: str | None) -> list[Text]:
        return [text for text in self.texts if text.example.speaker == speaker]

    def match(self, said: Said | None, paper: bool = False, own: Text | None = None) -> float | None:
        """p_human(w | o). A text that is itself one of the references is compared with the others."""
        others = (text.compared(paper) for text in self.references if text is not own)
        return mean(said is not None and said.matches(other) for other in others if other)

    def guessed(self, words: str) -> float | None:
        """People's success with these very words."""
        return mean(text.success for text in self.texts if text.example.utterance == words)


class Trials:
    """`writers` are the corpus's speakers other than ours. The first is the reference: people, if any."""

    def __init__(self, source: Source) -> None:
        self.corpus = corpus = (
            source if isinstance(source, Corpus) else load_corpus(SAMPLE if source is None else source)
        )
        if not corpus.examples:
            raise InputError("the corpus has no utterances")
        others = {example.speaker for example in corpus.examples}.difference(SPEAKERS)
        self.writers = sorted(others, key=lambda name: (name != HUMAN, name))
        self.reference = self.writers[0] if others else None
        grouped: dict[str, dict[str, list[Example]]] = {}
        for example in corpus.examples:
            if example.scene not in corpus.scenes:
                raise InputError(f"the corpus has no scene with id {example.scene!r}")
            target = corpus.scenes[example.scene][example.target].id
            grouped.setdefault(example.scene, {}).setdefault(target, []).append(example)
        # In order of id, so that the order of a file's lines changes no fold and no interval.
        self.by_scene = {
            id: [self._trial(corpus.scenes[id], *each) for each in sorted(targets.items())]
            for id, targets in sorted(grouped.items())
        }
        self.scenes = {id: corpus.scenes[id] for id in self.by_scene}
        self._numbers = np.repeat(np.arange(len(grouped)), [*map(len, self.by_scene.values())])

    def _trial(self, scene: Scene, target: str, examples: list[Example]) -> Trial:
        texts = tuple(
            Text(
                scene,
                each,
                parse_in(scene, each.utterance) if len(each.utterance) <= MAX_LENGTH else Parse(),
            )
            for each in examples
        )
        return Trial(target, texts, tuple(text for text in texts if text.example.speaker == self.reference))

    def __iter__(self) -> Iterator[Trial]:
        return (trial for trials in self.by_scene.values() for trial in trials)

    def by(self, speaker: str | None) -> list[Text]:
        return [text for trial in self for text in trial.by(speaker)]

    def sample(self, values: Sequence[float | None] | Floats) -> Sample:
        """From a value, or None, for each trial."""
        return Sample(np.array(values, dtype=float), self._numbers)

    def parsed(self, paper: bool = False) -> float | None:
        """The share of the reference's descriptions that exact match can compare."""
        return mean(text.compared(paper) is not None for text in self.by(self.reference))

    def fitted(self, model: Model) -> int:
        """How many of the scenes a model was fitted to."""
        return sum(map(model.was_fitted_to, self.scenes.values()))


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
