"""A conversation: each text is heard in the light of the turns before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from spatial_gen.dialogue import answers
from spatial_gen.dialogue.answers import Reading
from spatial_gen.dialogue.resolution import Destination, Grounding, Resolution, Resolver, parse_in
from spatial_gen.english.tree import IT, SOMETHING, Noun, Parse, Phrase, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.wording import plain_words
from spatial_gen.errors import InputError, check_type
from spatial_gen.lexicon import word_lists
from spatial_gen.listener.model import ModelSource
from spatial_gen.world.index import index_of
from spatial_gen.world.scene import Scene


@dataclass
class _Topic:
    """An object under discussion: a command's own, or its destination.

    found    the latest answer about it
    said     the latest description of it that had a noun
    it       the ids that "it" means
    fellows  the ids that the latest question about it told apart
    """

    found: Grounding
    said: Utterance
    it: tuple[str, ...] = ()
    fellows: tuple[str, ...] = ()

    @property
    def pointed(self) -> tuple[str, ...]:
        """What "it" means in a follow-up: after "Do you mean the mug?", that mug."""
        question = self.found.question
        return question.options[0].ids if question and len(question.options) == 1 else self.it

    def note(self, found: Grounding) -> None:
        if found.verdict == "unsure" and self.found.referents and found.utterance:
            self.said = found.utterance  # a new question is about what was last said
        self.found, self.it = found, found.referents or self.it
        if (
            found.utterance
            and found.utterance.noun.kind == "class"
            and found.utterance.noun != self.said.noun
        ):
            self.said, self.fellows = found.utterance, ()


class Conversation:
    """Hears answers to its own questions, "it", "the other one" and corrections. Objects are remembered by id.

    >>> from spatial_gen import Object
    >>> cups = [Object.box(color, "cup", (x, 0), (0.1, 0.1), color=color) for x, color in enumerate(("white", "blue"))]
    >>> talk = Conversation(Scene("desk", cups))
    >>> sorted(option.text for option in talk.hear("pick up the cup").question.options)
    ['the blue cup', 'the white cup']
    >>> answer = talk.hear("the white one")
    >>> answer.action, answer.referents, talk.hear("no, the other one").referents
    ('pick', ('white',), ('blue',))
    """

    def __init__(
        self,
        scene: Scene | None = None,
        listener: str = "learned",
        model: ModelSource = None,
        depth: int = 0,
        top_k: int | None = None,
    ) -> None:
        if scene is not None:
            check_type("a conversation's scene, from `load`,", scene, Scene)
        self.scene, self._resolver = scene, Resolver(listener, model, depth, top_k)
        self._last: Resolution | None = None
        self._command = Parse()  # the action and the destination that a follow-up keeps
        self._object = _Topic(Grounding(), Utterance(SOMETHING))
        self._place: _Topic | None = None  # the destination, from when it is asked about
        self._seen = scene  # as it was at the last turn
        self._sent: Destination | None = None  # the latest destination of any turn

    def hear(self, text: str, scene: Scene | None = None) -> Resolution:
        """Resolve the next turn, in a new scene if things have changed."""
        self.scene = scene = self.scene if scene is None else scene
        if scene is None:
            raise InputError("a conversation needs a scene")
        parse = self._with_last_place(parse_in(scene, text))
        if answers.cancels(_words(scene, text)):
            self._last, self._command, self._place = None, Parse(), None
            return Resolution(scene=scene.id, text=text, reason="the request was dropped")
        heard = (
            self._about_the_place(scene, text, parse)
            or self._about_the_object(scene, text, parse)
            or self._afresh(scene, text, parse)
        )
        self._seen, self._sent = scene, heard.destination or self._sent
        return heard

    def _with_last_place(self, parse: Parse) -> Parse:
        """ "Put it there too" has the last destination."""
        where = self._sent
        if "there" not in parse.unknown or where is None or where.verdict != "one":
            return parse
        goal = Phrase(where.relation, (Utterance(Noun(where.referents[0], "id")),))
        return structs.replace(
            parse, destination=goal, unknown=tuple(w for w in parse.unknown if w != "there")
        )

    def _afresh(self, scene: Scene, text: str, parse: Parse) -> Resolution:
        heard = self._resolver.resolve(scene, text, parse, it=_numbers(scene, self._object.it))
        if parse.heads:  # a turn that describes nothing leaves any question open
            said = self._object.said if parse.heads[0].noun == IT else parse.heads[0]
            self._object = _Topic(heard, said, self._object.it * (heard.verdict != "none"))
            self._accept(heard, parse)
        return heard

    def _about_the_object(self, scene: Scene, text: str, parse: Parse) -> Resolution | None:
        """The turn as more about the last object, or None if it starts afresh."""
        if self._last is None:
            return None
        command, heard = self._kept_command(parse), None
        for (head, among), unknown in self._readings(scene, text, parse, self._object):
            pivotal = parse.pivotal if unknown else ()
            whole = structs.replace(command, heads=(head,), unknown=unknown, pivotal=pivotal)
            heard = self._resolver.resolve(
                scene, text, whole, _among(scene, among), _numbers(scene, self._object.pointed)
            )
            if heard.verdict != "none":
                self._accept(heard, command)
                return heard
        is_new = parse.heads and parse.heads[0].noun.kind not in ("something", "pronoun") and not parse.reply
        return None if is_new else heard

    def _about_the_place(self, scene: Scene, text: str, parse: Parse) -> Resolution | None:
        """The turn as more about where the last object goes, once that has been asked."""
        last, place = self._last, self._place
        if last is None or last.destination is None or place is None:
            return None
        where, head = last.destination, parse.heads[0] if len(parse.heads) == 1 else None
        if head and parse.destination:  # "put it in the left one"
            landmark = parse.destination.landmarks[0]
            if head.noun != IT or landmark.noun != SOMETHING:
                return None
            parse = structs.replace(parse, heads=(landmark,))
        elif head and head.noun == SOMETHING and [p.relation for p in head.relations] == [where.relation]:
            inner = head.relations[0].landmarks[0]  # "in the left one"
            parse = (
                structs.replace(parse, heads=(inner,))
                if inner.noun in (SOMETHING, place.said.noun)
                else parse
            )
        elif head and (head.noun == IT or self._kept_command(parse) is not self._command):
            return None
        moved, found = _numbers(scene, last.referents), None
        for (landmark, among), _ in self._readings(scene, text, parse, place):
            goal, it = Phrase(where.relation, (landmark,)), _numbers(scene, place.pointed) or moved
            found, _ = self._resolver.destination(index_of(scene), goal, it, moved, _among(scene, among))
            found = replace(found, spot=where.spot)
            if found.verdict != "none":
                place.note(found)
                self._last = replace(last, text=text, destination=found)
                return self._last
        is_new = found is None or (parse.heads and parse.heads[0].noun != SOMETHING)
        return None if is_new else replace(last, text=text, destination=found)

    def _readings(
        self, scene: Scene, text: str, parse: Parse, topic: _Topic
    ) -> Iterator[tuple[Reading, tuple[str, ...]]]:
        """What a turn may say of a topic, likeliest first, each with the words that it leaves unused."""
        head, question = parse.heads[0] if len(parse.heads) == 1 else None, topic.found.question
        if question:
            topic.fellows = question.among if question.among[1:] else topic.fellows
            words = _words(scene, text)
            if reading := answers.short_answer(words, parse.reply, topic.found, question, topic.said):
                yield reading, ()
                return
            # Words about where things are no longer mean an option once they have moved.
            if head and scene == self._seen and (option := answers.option_named(head, question)):
                yield answers.chosen(option.ids, topic.said), parse.unknown
            if head:
                yield answers.described_answer(head, question, topic.said), parse.unknown
        if parse.reply == "yes" and not parse.heads:
            yield Reading(Utterance(IT)), parse.unknown
        elif answers.is_elliptical(parse):
            rejects = parse.reply == "no" and bool(topic.found.referents)
            for reading in answers.corrections(head, rejects, topic.said, topic.fellows):
                yield reading, parse.unknown

    def _kept_command(self, parse: Parse) -> Parse:
        """The last command, unless a turn gives one of its own. "Take the blue one" only answers a question."""
        is_asking = (self._place or self._object).found.verdict == "unsure"
        only_chooses = is_asking and self._command.action and parse.action in word_lists()["choosing"]
        return parse if parse.destination or (parse.action and not only_chooses) else self._command

    def _accept(self, heard: Resolution, command: Parse) -> None:
        self._last, self._command, self._place = heard, command, None
        self._object.note(heard)
        where = heard.destination
        if heard.referents and where and where.verdict == "unsure" and where.utterance:
            self._place = _Topic(where, where.utterance)


def _words(scene: Scene, text: str) -> list[str]:
    return plain_words(text, index_of(scene).kept(Vocabulary.of)).words


def _among(scene: Scene, ids: tuple[str, ...] | None) -> list[int] | None:
    return None if ids is None else _numbers(scene, ids)


def _numbers(scene: Scene, ids: tuple[str, ...]) -> list[int]:
    """The numbers of those objects that are still in the scene."""
    index = index_of(scene)
    return [index.twins[index.number[id]] for id in ids if id in index.number]
