"""From noun phrases as written to the tree: pronouns settled, split phrases put together, and phrases raised."""

from functools import cache, lru_cache
from typing import Any

from msgspec.structs import replace

from spatial_gen.english.mentions import GAP, Link, Mention, Sighting
from spatial_gen.english.tree import IT, SOMETHING, Modifier, Noun, Phrase, Role, Utterance, View
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import ONE, Word
from spatial_gen.lexicon import LABELS, concept, has_no_number, kinds, signs, stand_ins, word_lists
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.traits import Trait, traits

MOST_HINTS = 4  # things that a text merely mentions, beyond which they say nothing of the head

STEPS = "steps"  # the cue of a "closest to" that only counts along a side

_ORDER = {"attribute": 0, "color": 1, "number": 2, "region": 3, "place": 4, "comparison": 5}
_SPLIT = {"nearer": "closest to", "farther": "farthest from"}  # "the closest chair to the door"
_ROWS = {"highest": "in the top row", "middle": "in the middle row", "lowest": "in the bottom row"}
_SHELL, _FLOOR, _CEILING = Trait.SHELL.value, Trait.FLOOR.value, Trait.CEILING.value
_SURFACE, _CONTAINER = (Trait.TABLE | Trait.TIERED | Trait.FLOOR).value, Trait.CONTAINER.value
_FURNITURE = Trait.FURNITURE.value
_IT = Utterance(IT)


def alike(first: Noun, second: Noun) -> bool:
    """Whether two nouns may be words for one thing."""
    if first.kind != "class" or second.kind != "class":
        return first == second
    return _are_alike(first.word, second.word)


@lru_cache(maxsize=LABELS)
def _are_alike(first: str, second: str) -> bool:
    one, other = concept(first), concept(second)
    return one in kinds(other) or other in kinds(one) or one in stand_ins(other) or other in stand_ins(one)


def is_group(mention: Mention, head: Mention) -> bool:
    """Whether a mention is of the head together with its fellows."""
    return "several" in mention.marks and (mention.noun is ONE or alike(mention.noun, head.noun))


def is_shell(noun: Noun) -> bool:
    return noun.kind == "class" and bool(traits(noun.word) & _SHELL)


def is_part(noun: Noun, vocabulary: Vocabulary) -> bool:
    """Whether a noun names a part of things, and no object of the scene: "the lid"."""
    return concept(noun.word) in word_lists()["parts"] and not vocabulary.has(noun)


def is_direction(word: Word) -> bool:
    """Whether an adjective names a side or a spot: "left", "top", "corner"."""
    return word.value.kind == "place" or word.value.name in word_lists()["other_ends"]


def converse(word: Word, negated: bool) -> Word:
    """A relation as said of its landmark."""
    said = word.value
    [relation, *_] = word_lists()["converses"].get(said.relation, [said.relation])
    role: Role = "loose" if relation == "near" != said.relation else said.role
    phrase = Phrase(relation, (), 1, said.distance, negated, f"with one {said.relation}", role)
    return Word("RELATION", phrase, (), word.text)


@cache
def _inverse(table: str) -> dict[str, str]:
    return {
        said: name for name, listed in word_lists()[table].items() for said in listed if name in COMPARISONS
    }


def without_landmark(word: Word) -> str | None:
    """The comparison that a relation amounts to on its own: "on top" is "highest"."""
    comparisons = _inverse("without_landmark")
    for flag in word.flags:
        if flag in comparisons:
            return comparisons[flag]
    return comparisons.get(word.value.relation)


def _with(phrase: Phrase, landmarks: tuple[Utterance, ...], role: Role) -> Phrase:
    return Phrase(phrase.relation, landmarks, phrase.rank, phrase.distance, phrase.negated, phrase.cue, role)


def _order(modifier: Modifier) -> int:
    return _ORDER[modifier.kind]


class TreeBuilder:
    """`antecedent` is what "it" means in a phrase about the head.

    A word that nothing knows leaves `unknown` when it becomes a noun, and one that finds no place joins it.
    """

    def __init__(
        self, head: Mention, antecedent: Mention | None, vocabulary: Vocabulary, unknown: list[str]
    ) -> None:
        self.head, self.vocabulary, self.unknown = head, vocabulary, unknown
        self.has_group = antecedent is not None and is_group(antecedent, head)
        self.antecedent = None if self.has_group else antecedent

    def head_tree(self, head: Mention, view: View | None, among: int, context: list[Mention]) -> Utterance:
        """The tree of a head, with what may be about it too, and what the rest of the text hints at."""
        self.head, vocabulary, marks = head, self.vocabulary, head.marks
        raised: list[Any] = []
        modifiers, phrases = self._description(head, raised, False)
        for said in raised:
            if isinstance(said, Phrase):
                phrases.append(_with(said, said.landmarks, "hinted" if said.role == "hinted" else "raised"))
            else:
                modifiers.append(replace(said, role="raised"))
        noun = self._noun(head)
        if head.compound or context:
            parts = head.compound if noun is head.noun else ()
            nearby = [("compound", Mention(part)) for part in parts if not self._level(part)]
            nearby += [("mention", each) for each in context if "unknown" not in each.marks]
            nearby = [each for each in nearby if each[1].noun.kind != "something"]
            phrases += [
                Phrase("near", (self.tree(other),), 1, None, False, cue, "hinted")
                for cue, other in nearby[:MOST_HINTS]
            ]
            self.unknown += [other.noun.word for _, other in nearby[MOST_HINTS:]]
        is_set = "several" in marks and "partitive" not in marks and "one of" not in marks
        if is_set and "every" not in marks and not head.count:
            is_set = noun.kind != "class" or not vocabulary.has_plural_label(noun)
        if is_set or "one of" in marks:
            noun = vocabulary.singular(noun) or noun
        return Utterance(
            noun,
            _ordered(modifiers),
            tuple(phrases),
            "indefinite" not in marks,
            is_set,
            view,
            head.count if is_set else 0,
            0 if is_set or among < 2 else among,
            self._either(head, noun) if head.either else (),
            self._excluded(head, noun) if head.excluded else (),
            any="any" in marks,
        )

    def tree(self, mention: Mention, raised: list[Any] | None = None, noun: Noun | None = None) -> Utterance:
        """The tree of any other mention. What follows it and may be about the head joins `raised`."""
        if mention.noun is IT:
            return _IT
        marks, noun = mention.marks, noun if noun and mention.noun is ONE else self._noun(mention)
        if "object" in marks and mention.noun is ONE:  # "the desk with an object on it"
            noun = SOMETHING
        several = "several" in marks and "one of" not in marks and "partitive" not in marks
        definite = "indefinite" not in marks and "other" not in marks and mention.noun is not GAP
        if several and "definite" not in marks and mention.noun is SOMETHING:
            definite = False
        if not (mention.is_described or mention.rank or mention.compound or mention.excluded):
            if definite and noun.kind == "class" and (noun.word[-1:] == "s" or has_no_number(noun.word)):
                # Where there are several, "the clothes" and "the books" can only be all of them.
                single = self.vocabulary.singular(noun)
                several = (
                    several or bool(single) or (has_no_number(noun.word) and self.vocabulary.count(noun) > 1)
                )
                noun = single or noun
            return Utterance(noun, (), (), definite, several, None, mention.count if several else 0)
        modifiers, phrases = self._description(mention, raised, True)
        return Utterance(
            noun,
            _ordered(modifiers),
            tuple(phrases),
            definite,
            several,
            None,
            mention.count if several else 0,
            0,
            self._either(mention, noun) if mention.either else (),
            self._excluded(mention, noun) if mention.excluded else (),
        )

    def _either(self, mention: Mention, noun: Noun) -> tuple[tuple[Utterance, ...], ...]:
        return tuple(tuple(self.tree(each, None, noun) for each in options) for options in mention.either)

    def _excluded(self, mention: Mention, noun: Noun) -> tuple[Utterance, ...]:
        return tuple(self.tree(each, None, noun) for each in mention.excluded)

    def view(self, sightings: list[Sighting]) -> View | None:
        found: dict[Any, Utterance | None] = {}
        for kind, landmark, _ in sightings:
            if kind == "entering":
                kind, landmark = "from", Mention(Noun("door"))
            if kind not in found and not (landmark and "unknown" in landmark.marks and not landmark.links):
                found[kind] = self.tree(self._faced(landmark)) if landmark else None
        if "facing" in found:
            return View("facing", found["facing"], found.get("from"))
        return next(
            (View(kind, found[kind]) for kind in sorted(found, key="from".__ne__) if kind != "centre"), None
        )

    def _faced(self, landmark: Mention) -> Mention:
        """What one looks at: the head's kind for "them", and the windows for "the wall with the windows"."""
        if landmark.is_anaphor:
            noun = SOMETHING if self.head.is_anaphor else self.head.noun
            return landmark.copy(noun=noun, marks=landmark.marks | {"several"})
        if is_shell(landmark.noun) or self._is_absent(landmark.noun):
            for link in landmark.links:
                if link.word.type in ("WITH", "OF") and not link.word.value.negated:
                    inner = link.landmarks[0]
                    return self._faced(inner.copy(links=[each for each in inner.links if not each.is_of_it]))
        return landmark

    def destination(self, link: Link) -> Phrase:
        """Where a command sends its object. What follows the landmark may be about the spot, so it is loose."""
        word, landmarks = link.word, link.landmarks
        first = landmarks[0]
        while first.links and self._is_only_part(first, first.links[0]):
            first = first.links[0].landmarks[0]
        for mention in (first, *landmarks[1:]):
            mention.after = [
                each if "bound" in each.flags else each.altered(role="loose") for each in mention.after
            ]
            for inner in mention.links:
                if not inner.is_bound and inner.word.value.relation not in ("on", "inside"):
                    inner.word = inner.word.altered(role="loose")
        phrase = word.value
        if "stepped" in word.flags and phrase.rank > 1:
            self.unknown.append(f"{phrase.rank} places")
            phrase = replace(phrase, rank=1)
        if "part" in word.flags and phrase.relation != "on" and not word.text.startswith("to "):
            is_inside = word.text.startswith("in ") and traits(first.noun.word) & _CONTAINER
            phrase = replace(
                phrase, relation="inside" if is_inside else "on"
            )  # "on the left side of the bed"
        ends = (
            (first, landmarks[-1] if landmarks[1:] else first) if phrase.relation == "between" else (first,)
        )
        trees = [replace(self.tree(end), any=True) if "any" in end.marks else self.tree(end) for end in ends]
        return _with(phrase, tuple(trees), phrase.role)

    def _is_only_part(self, mention: Mention, link: Link) -> bool:
        """Whether it is no object, but a part of the link's landmark: "the seat of the chair"."""
        whole = link.landmarks[0].noun
        if link.word.type == "OF" and self._is_absent(mention.noun):
            return True
        is_tier = concept(mention.noun.word) in word_lists()["tiers"] and not alike(mention.noun, whole)
        return is_tier and link.word.type == "OF" and bool(self.vocabulary.count(whole))

    def _is_absent(self, noun: Noun) -> bool:
        return noun.kind == "class" and not self.vocabulary.count(noun)

    def _level(self, noun: Noun) -> str | None:
        """The place that "the floor" or "the ceiling" gives a thing on it."""
        found = traits(noun.word) if noun.kind == "class" and self.vocabulary.space in ("room", None) else 0
        return "on the floor" if found & _FLOOR else "on the ceiling" if found & _CEILING else None

    def _noun(self, mention: Mention) -> Noun:
        noun, vocabulary = mention.noun, self.vocabulary
        if noun is ONE or noun is GAP:
            return SOMETHING if self.head.is_anaphor else self.head.noun
        if "unknown" in mention.marks:
            self.unknown[:] = [word for word in self.unknown if word != noun.word]
        if not mention.compound:
            return noun
        if whole := vocabulary.label_with([*mention.compound, noun]):
            return whole
        part = mention.compound[-1]
        present = [each for each in mention.compound if not self._is_absent(each)]
        if mention is self.head and not (present and is_part(noun, vocabulary)):
            if noun.word in word_lists()["packaging"] and present and not vocabulary.label_with([noun]):
                return Noun(f"{part.word} {noun.word}")  # "the soap container" may be the soap
            tells_where = traits(part.word) or signs(part.word) or part.word in word_lists()["surroundings"]
            if not tells_where and vocabulary.is_always_qualified(noun):
                return Noun(f"{part.word} {noun.word}")  # "apple juice" is not the orange juice
            return noun
        # "The door handle" is where the door is, and a "cabinet door" is not the shower door.
        is_another = noun.word in word_lists()["parts"] and vocabulary.is_always_qualified(noun)
        is_lacking = self._is_absent(noun) or is_part(noun, vocabulary) or is_another
        is_lacking = is_lacking and (
            mention is self.head or not (present and alike(present[-1], self.head.noun))
        )
        meant = present[-1] if present and is_lacking else noun
        dropped = [each.word for each in (*mention.compound, noun) if each is not meant]
        # A landmark's part is where the landmark is, so nothing is lost with it.
        self.unknown += [
            word for word in dropped if mention is self.head or word not in word_lists()["parts"]
        ]
        return meant

    def _description(
        self, mention: Mention, raised: list[Any] | None, is_nested: bool
    ) -> tuple[list[Modifier], list[Phrase]]:
        """A mention's modifiers and phrases. Those that may be about the head instead also join `raised`."""
        words = mention.before + mention.after
        free: list[Word] = []
        is_raising = is_nested and raised is not None
        if is_raising and mention.after:
            free = [w for w in mention.after if not self._is_bound(w, mention, "bound" in w.flags)]
        deeper: list[Any] | None = None if raised is None else []
        for link in mention.links:
            said = self._said(link, mention, deeper)
            words += said
            if is_raising and not self._is_bound(link.word, mention, link.is_bound):
                free += said
        for part in mention.compound:
            if level := self._level(part):  # "the ceiling lamp"
                words.append(Word("AFTER", Modifier("place", level, cue="compound", role="loose")))
        if mention.before or mention.after:
            words = _rejoined(words)
        if mention.rank:
            words = _ranked(mention.rank, words)
        modifiers: list[Modifier] = []
        phrases: list[Phrase] = []
        for word in words:
            value = word.value
            if isinstance(value, Phrase):
                if not phrases or value not in phrases:
                    phrases.append(value)
                values: list[Any] = [value]
            else:
                values = self._in_this_space(value)
                modifiers += values
            if free and raised is not None and word in free:
                raised += values
        if deeper and raised is not None:
            raised += deeper
        return modifiers, phrases

    def _is_bound(self, word: Word, landmark: Mention, is_joined: bool) -> bool:
        """Whether what follows a landmark is about it alone: after "that is", or as our realiser nests it.

        People do put "that has ..." or "that is red" about the head after a landmark that needs no telling apart.
        """
        said = word.value
        if is_joined:
            is_theirs = word.type == "WITH" and word.text != "with"
            is_theirs = is_theirs or (isinstance(said, Modifier) and said.kind in ("color", "attribute"))
            return not (is_theirs and self.vocabulary.count(landmark.noun) <= 1)
        if said.cue or (isinstance(said, Phrase) and (said.negated or not RELATIONS[said.relation].local)):
            return False
        return landmark.noun.kind == "something" or self.vocabulary.count(landmark.noun) > 1

    def _in_this_space(self, modifier: Modifier) -> list[Any]:
        """What a comparison or a place comes to here: a room's "highest" is a picture's "topmost"."""
        space, name = self.vocabulary.space, modifier.name
        if modifier.kind in ("comparison", "place"):
            entry = COMPARISONS.get(name)
            if entry and (space is None or space in entry.spaces):
                return [modifier]
            if space == "image" and (other := _inverse("in_pictures").get(name)):
                return [replace(modifier, kind="comparison", name=other, cue=modifier.cue or name)]
            if space == "room" and (names := word_lists()["out_of_pictures"].get(name)):
                return [replace(modifier, kind="comparison", name=each, cue=name) for each in names]
        return [modifier]

    def _steps(self, link: Link, figure: Mention, raised: list[Any] | None) -> list[Word]:
        """ "Two places to the left of the door" as "left of the door and second closest to it"."""
        word, steps = link.word, link.word.value
        side = replace(steps, rank=1, role="loose" if steps.negated else steps.role)
        plain = Word(word.type, side, set(word.flags) - {"stepped"}, word.text)
        said = self._said(Link(plain, link.landmarks), figure, raised)
        is_single = "several" not in figure.marks or not figure.marks.isdisjoint(("partitive", "one of"))
        if said and isinstance(said[-1].value, Phrase) and is_single and not steps.negated:
            said.append(
                Word("RELATION", Phrase("closest to", said[-1].value.landmarks, steps.rank, cue=STEPS))
            )
        return said

    def _said(self, link: Link, figure: Mention, raised: list[Any] | None) -> list[Word]:
        """The phrases and modifiers that a link comes to."""
        word, first, others = link.word, link.landmarks[0], link.landmarks[1:]
        if word.type == "WITH":
            word, first = _turned(word, first)
        word = _unseated(word, first.noun) if RELATIONS[word.value.relation].seating else word
        flags, said = word.flags, []
        if "stepped" in flags:
            return self._steps(Link(word, [first]), figure, raised)
        if first.noun.kind == "pronoun" and figure is self.head and "complete" not in flags:
            antecedent = self.antecedent or (_landmark_before(link, figure) if first.noun is IT else None)
            if antecedent and word.type != "WITH":
                first, raised = antecedent, None
        if "source" in flags:
            word = _fetched(word, figure, first) if figure is self.head else word
        phrase, noun = word.value, first.noun
        raised = None if phrase.negated else raised  # "not on the table by the window"
        if phrase.relation == "inside" and "resting" in flags and traits(noun.word) & _CONTAINER:
            phrase = _with(phrase, (), "stated")  # "in" is sloppy of a window or a couch, and exact of a box
        if phrase.relation in ("on", "inside"):
            if phrase.cue and not (first.rank or first.before) and (level := self._level(noun)):
                return [
                    Word("AFTER", Modifier("place", level, 1, False, phrase.negated, phrase.cue, phrase.role))
                ]
            if first.before and concept(noun.word) == "shelf" and self.vocabulary.count(noun) == 1:
                for tier in (each.value for each in first.before if each.value.name in _ROWS):
                    row = Modifier(
                        "place", _ROWS[tier.name], negated=phrase.negated, cue="shelf", role="loose"
                    )
                    said += [Word("AFTER", row), Word("AFTER", replace(row, kind=tier.kind, name=tier.name))]
        is_pronoun = noun.kind == "pronoun"
        if noun is IT and figure is self.head and not self.has_group and word.type == "RELATION":
            return [
                Word(
                    "RELATION",
                    _with(phrase, (_IT,) * RELATIONS[phrase.relation].wording.count("{}"), phrase.role),
                )
            ]  # an earlier turn says what it is
        is_frame = self.vocabulary.space == "image" and noun.word in word_lists()["frames"]
        # "The left of the two tables", "at the back of the group".
        is_in_group = figure is self.head and is_group(first, figure) and "other" not in first.marks
        is_in_group = is_in_group and (noun is ONE or word.text.startswith(("the ", "left", "right")))
        is_in_group = is_in_group and phrase.relation in ("left of", "right of", "on")
        if not others and (is_pronoun or is_frame or is_in_group or "part" in flags or "middle" in flags):
            comparison = without_landmark(word)
            among_fellows = is_in_group or ("middle" in flags and is_group(first, figure))
            # "On the left side of the table", where the table is the scene itself.
            of_the_whole = ("part" in flags or is_frame) and self._is_absent(noun)
            if comparison and (is_pronoun or among_fellows or of_the_whole):
                cue = phrase.cue or phrase.relation
                modifier = Modifier(
                    "comparison", comparison, phrase.rank, False, phrase.negated, cue, "loose"
                )
                said.append(Word("AFTER", modifier))
                if among_fellows:
                    said += [each for inner in first.links for each in self._said(inner, figure, raised)]
                return said
            if comparison and figure is self.head and phrase.relation != "on" and not phrase.negated:
                # What is "on the left side of the bed" is likely the leftmost too.
                said.append(Word("AFTER", Modifier("comparison", comparison, cue="part", role="hinted")))
        if is_pronoun or (others and others[0].noun.kind == "pronoun"):
            self.unknown += word.text.split() if word.type == "RELATION" and "placing" not in flags else []
            return said
        if phrase.relation == "between":
            second = others[0] if others else first.copy(links=[])  # "between the beds"
            if noun is ONE and "noun" not in first.marks:  # "between the blue and the red block"
                first = first.copy(noun=second.noun)
            landmarks: tuple[Utterance, ...] = (
                self.tree(first, None if others else raised),
                self.tree(second, raised),
            )
        else:
            landmarks = (self.tree(first, raised),)
        # What is on "the stove door" is only roughly on the stove, or on the door.
        is_rough = bool(first.compound) and phrase.role == "stated" and phrase.relation in ("on", "inside")
        is_rough = is_rough and not self.vocabulary.label_with([*first.compound, noun])
        said.append(Word("RELATION", _with(phrase, landmarks, "loose" if is_rough else phrase.role), flags))
        return said


def _ordered(modifiers: list[Modifier]) -> tuple[Modifier, ...]:
    return tuple(sorted(dict.fromkeys(modifiers), key=_order) if modifiers[1:] else modifiers)


def _unseated(word: Word, landmark: Noun) -> Word:
    """Only a table has seats at its sides. "On the left side of the bed" is people's loose "left of"."""
    if landmark.kind != "class" or traits(landmark.word) & Trait.TABLE.value:
        return word
    relation, cue = word_lists()["off_tables"][word.value.relation]
    return word.altered(relation=relation, cue=cue, role="loose")


def _landmark_before(link: Link, figure: Mention) -> Mention | None:
    """What "it" is in "next to the desk and not behind it"."""
    earlier = figure.links[: figure.links.index(link)] if link in figure.links else []
    return next((each.landmarks[0] for each in reversed(earlier) if not each.is_of_it), None)


def _fetched(word: Word, figure: Mention, holder: Mention) -> Word:
    """The "from" of "the cup from the table", which is not that of "the third from the table"."""
    counted = figure.rank or figure.count or any(not _SPLIT.keys().isdisjoint(w.flags) for w in figure.before)
    found = 0 if traits(holder.noun.word) & Trait.FIXTURE.value else traits(holder.noun.word)
    if (
        counted
        or word.value.relation not in ("closest to", "near")
        or not found & (_SURFACE | _CONTAINER | _FURNITURE)
    ):
        return word
    is_inside = found & _CONTAINER and (word.type == "OF" or not found & _FURNITURE)
    relation, role = "inside" if is_inside else "on", "stated" if found & _SURFACE else "loose"
    return Word("RELATION", replace(word.value, relation=relation, cue="off", role=role))


def _turned(word: Word, landmark: Mention) -> tuple[Word, Mention]:
    """ "With a lamp under it" as "above a lamp"."""
    for inner in landmark.within():
        for link in inner.links:
            if link.is_of_it and link.word.value.relation != "between":
                rest = landmark.copy(links=[other for other in landmark.links if other is not link])
                turned = converse(link.word, word.value.negated)
                said = f"{word.text} {{}} {link.word.text} it"
                is_own = link.landmarks[0].noun is IT and said == RELATIONS[turned.value.relation].wording
                return turned.altered(cue="", role="stated") if is_own else turned, rest
        if any(link.word.type == "WITH" for link in inner.links):
            break
    return word, landmark


def _rejoined(words: list[Word]) -> list[Word]:
    """Put "the closest chair to the door", "... to me" and "the farthest one to the left" back together."""
    for half in words:
        if half.text == "last":  # "the last cup from the left"
            ends = word_lists()["other_ends"]
            if any("sideways" in word.flags for word in words):  # "the last cup on the left"
                return [word for word in words if word is not half]
            if start := next((w for w in words if "counted" in w.flags and w.value.name in ends), None):
                end = start.altered(name=ends[start.value.name][0], cue="last")
                return [end if word is start else word for word in words if word is not half]
        if "nearer" not in half.flags and "farther" not in half.flags:
            continue
        relation, said = _SPLIT["nearer" if "nearer" in half.flags else "farther"], half.value
        rest = [word for word in words if word is not half]
        for at, word in enumerate(rest):
            if isinstance(word.value, Phrase) and ("goal" in word.flags or "source" in word.flags):
                rest[at] = word.altered(
                    relation=relation, rank=said.rank, negated=said.negated, cue=relation, role="stated"
                )
                return rest
        for at, word in enumerate(rest):
            if "viewer" in word.flags:
                name = f"{relation} {word.value.name.split()[-1]}"
                rest[at] = half.altered(name=name, cue=name)
                return rest
        if "farther" in half.flags and any("sideways" in word.flags for word in rest):
            return [word.altered(rank=said.rank) if "sideways" in word.flags else word for word in rest]
    return words


def _takes_ordinal(modifier: Modifier) -> bool:
    """Whether it is our own wording with an ordinal before the noun: "the third chair on the near side"."""
    entry = COMPARISONS[modifier.name]
    return (
        not modifier.cue
        and entry.wording.startswith("{noun}")
        and entry.ordinal == f"{{nth}} {entry.wording}"
    )


def _ranked(rank: int, words: list[Word]) -> list[Word]:
    """Give an ordinal before the noun to what it counts along: "the second chair from the door"."""
    compared = [
        word for word in words if isinstance(word.value, Modifier) and word.value.kind == "comparison"
    ]
    counted = [word for word in compared if "counted" in word.flags or _takes_ordinal(word.value)]
    ranking = [
        word for word in words if isinstance(word.value, Phrase) and RELATIONS[word.value.relation].sign
    ]
    if counted or (compared and not ranking):
        chosen = (counted or compared)[-1]
        return [word.altered(rank=rank, comparative=False) if word is chosen else word for word in words]
    if ranking:
        return [word.altered(rank=rank) if word is ranking[0] else word for word in words]
    for phrase in (word.value for word in words if isinstance(word.value, Phrase)):
        if (
            RELATIONS[phrase.relation].frame and not phrase.negated
        ):  # "the second window to the left of the door"
            return [
                *words,
                Word("RELATION", Phrase("closest to", phrase.landmarks, rank, cue="first", role="loose")),
            ]
    return [*words, Word("AFTER", Modifier("comparison", "closest to you", rank, cue="first", role="loose"))]
