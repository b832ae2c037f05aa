"""From the parts of a text to its noun phrases, each with what its clause says of it."""

from spatial_gen.english.mentions import Link, Marked, Mention, Part, Sighting, alternatives
from spatial_gen.english.tree import IT, Modifier
from spatial_gen.english.words import ONE, Word
from spatial_gen.world.places import PLACES

# After the first of each pair, the second changes nothing.
_KEPT_MARKS = {("choose", "when"), ("choose", "pause"), ("not", "choose"), ("retract", "choose")}


class Clauses:
    """What a text says, sorted.

    mentions     the noun phrases that are no landmark, each marked with what introduces it: "after there"
    loose        what is said before any of them
    standards    the noun phrases after "than"
    has_standard whether "than" brings a phrase, which is left out: "closer to the sofa than to the door"
    exceptions   the noun phrases after "except" and "not", each with the landmark just before it
    """

    def __init__(self, parts: list[Part]) -> None:
        self.mentions: list[Mention] = []
        self.standards: list[Mention] = []
        self.sightings: list[Sighting] = []
        self.exceptions: list[tuple[Mention, Mention | None]] = []
        self.destination: Link | None = None
        self.before_destination: list[Mention] = []
        self.loose = self._subject = Mention()
        self.has_it = self.has_standard = False
        self._mark = "stop"
        self._last: Part | None = None
        for at, part in enumerate(parts):
            if isinstance(part, Mention):
                if self._mark == "and" and self._continues(part, parts[at + 1 : at + 2]):
                    continue
                if self._mark == "retract" and self._replaces_landmark(part):
                    continue
                if self._mark == "than":
                    self.standards.append(part)
                    self._subject = part
                else:
                    self._mention(part)
            elif isinstance(part, Link):
                if self._mark == "retract" and self._replaces_phrase(part):
                    continue
                if self._mark == "than":
                    self.has_standard = True
                else:
                    self._subject.links.append(part)
            elif isinstance(part, Sighting):
                self.sightings.append(part)
            elif isinstance(part, Marked):
                self._marked(*part)
            elif part.type == "AFTER":
                self._subject.after.append(part)
            else:
                self._punctuate("choose" if part.type == "COMMAND" else part.value)
                continue
            self._mark, self._last = "", part

    def _punctuate(self, mark: str) -> None:
        if mark == "is" and not self._mark and self.exceptions and not self.mentions:
            self._subject = self.exceptions[-1][0]  # "no chair is behind this desk"
        elif mark == "is" and self._subject is not self.loose:
            self._subject.marks.add("subject")
        if mark in ("stop", "choose", "there", "when"):
            self._subject = self.loose
        if (self._mark, mark) not in _KEPT_MARKS:
            self._mark = mark

    def _continues(self, mention: Mention, following: list[Part]) -> bool:
        """Take a noun phrase after "and" as one more landmark or exception, if it is one."""
        last, subject = self._last, self._subject
        if isinstance(last, Marked) and last.word.type == "EXCEPT":
            self._marked(last.word, mention)
            self._subject = mention
            return True
        if not isinstance(last, Link) or mention.is_anaphor:
            return False
        if (
            mention.noun == subject.noun != last.landmarks[-1].noun
            and last.landmarks[-1].noun is not ONE
            and mention.before
            and subject.before
            and "other" not in mention.marks
        ):
            return False  # "the red cup on the desk and the blue cup"
        if "resting" in last.word.flags and any(
            isinstance(part, Link) and not part.is_of_it for part in following
        ):
            return False  # "the cup on the table and the bowl in the sink"
        inner = last.landmarks[-1].links[-1:]
        if inner and inner[0].word.type == "WITH" and "definite" not in mention.marks:
            subject, last = last.landmarks[-1], inner[0]  # "under the bed with a blanket and a sheet"
        subject.links.append(Link(last.word.altered(rank=1), [mention]))  # "near the door and the window"
        self._mark = "also"
        return True

    def _replaces_phrase(self, link: Link) -> bool:
        """Take the second phrase for the first in "put it in the bowl, no, on the plate"."""
        last = self._last.part if isinstance(self._last, Marked) else self._last
        if not isinstance(last, Link):
            return False
        last.word, last.landmarks, self._mark = link.word, link.landmarks, ""
        self._subject = link.landmarks[-1] if last is self.destination else self._subject
        return True

    def _replaces_landmark(self, mention: Mention) -> bool:
        """Take the sink for the bowl in "put it in the bowl, sorry, the sink"."""
        link = self._last.part if isinstance(self._last, Marked) else self._last
        if not isinstance(link, Link):
            return False
        if link is not self.destination and (mention.noun is ONE or mention.noun == self._subject.noun):
            return False
        mention.noun = link.landmarks[-1].noun if mention.noun is ONE else mention.noun
        self._subject = mention if link is self.destination else self._subject
        link.landmarks[-1], self._mark = mention, ""
        return True

    def _mention(self, mention: Mention) -> None:
        subject, mark = self._subject, self._mark
        if "row" in mention.marks and not mention.links and (row := _as_row(mention)):
            subject.after += [row, *mention.after]
        elif mention.noun is IT:
            self.has_it = True
        elif mark == "not":  # "do not pick the one by the door"
            self._marked(Word("EXCEPT", None, ("denial",)), mention)
            self._subject = mention
        elif mark == "retract" and self.mentions:
            taken_back = self.mentions[-1]
            mention.noun = taken_back.noun if mention.noun is ONE else mention.noun
            mention.marks |= {each for each in taken_back.marks if each.startswith("after ")}
            self.mentions[-1] = self._subject = mention
        elif mark == "or" and self.mentions:
            self.mentions[-1] = alternatives([self.mentions[-1], mention])
            self._subject = mention
        elif _is_predicate(mention, subject, mark == "is" and subject is not self.loose):
            subject.absorb(mention)
        else:
            mention.marks.add(f"after {mark}")
            self.mentions.append(mention)
            self._subject = mention

    def _marked(self, word: Word, part: Mention | Link | Word) -> None:
        subject, last = self._subject, self._last
        if isinstance(part, Mention):
            part.marks.update(word.flags)
            self.exceptions.append(
                (part, last.landmarks[-1].within()[-1] if isinstance(last, Link) else None)
            )
        elif word.type == "GOAL" and isinstance(part, Link):
            self.destination, self._subject = part, part.landmarks[-1]
            self.before_destination = list(self.mentions)
        elif last is not None and (subject.links[-1:] == [last] or subject.after[-1:] == [last]):
            options = Mention(), Mention()
            options[0].add(subject.links.pop() if isinstance(last, Link) else subject.after.pop())
            options[1].add(part)
            subject.either += (options,)
        elif isinstance(last, Mention) and last.before and subject.before[-1:] == last.before[-1:]:
            options = Mention().copy(before=[subject.before.pop()]), Mention()  # "white or on the floor"
            options[1].add(part)
            subject.either += (options,)
        elif isinstance(last, Marked) and subject.either:  # a third alternative
            option = Mention()
            option.add(part)
            subject.either = (*subject.either[:-1], (*subject.either[-1], option))
        else:
            subject.add(part)


def _as_row(mention: Mention) -> Word | None:
    """The place that "third row" or "the top row" names, with no "in" before it."""
    ends = [word.text for word in mention.before] or ["front"] * bool(mention.rank)
    if len(ends) != 1 or (name := f"in the {ends[0]} row") not in PLACES:
        return None
    rank = mention.before[0].value.rank if mention.before else mention.rank
    return Word("AFTER", Modifier("place", name, rank, cue="bare"))


def _is_predicate(mention: Mention, subject: Mention, after_is: bool) -> bool:
    """Whether it says more of the subject: "the lamp is the one by the door", "the table, round"."""
    if after_is:
        return mention.noun is ONE or subject.noun is ONE or "unknown" in mention.marks | subject.marks
    return mention.noun is ONE and mention.marks <= {"adjectives"}
