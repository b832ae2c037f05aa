"""From runs of words to word classes: each run's meaning is settled by its neighbours."""

from spatial_gen.english.commands import imperative
from spatial_gen.english.runs import Meanings, listed
from spatial_gen.english.tree import IT, Modifier, Noun, Phrase
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import AND, PHRASE, STOP, Count, Word
from spatial_gen.lexicon import kinds, may_be_alive, stand_ins, word_lists

MAX_PHRASES = 20  # relations in one text, which bounds its nesting; people's longest have about ten

_FILLER = Word("FILLER")
_ADJECTIVAL = ("ADJECTIVE", "QUALITY")
_OPEN = ("DETERMINER", "ADJECTIVE")  # a nominal has begun and awaits its noun
_ENDED = ("NOUN", "AFTER", "PRONOUN", "NUMBER")  # a nominal may have ended
_UNSURE = frozenset({"VIEW", "COMMAND", *_ADJECTIVAL})  # classes that even a run's only meaning may not keep
_ORDINARY = frozenset({"DETERMINER", "NOUN", "ADJECTIVE", "AFTER", "MARK"})
_PLACED = Phrase("near", (), cue="placed", role="loose")
_VERB = Word("RELATION", Phrase("near", (), cue="verb", role="hinted"))
_WITH = Word("WITH", Phrase("near", (), cue="with", role="loose"), ("with", "placing"), "with")
_END: Meanings = (STOP,)


def tag(runs: list[Meanings], vocabulary: Vocabulary, unknown: list[str]) -> list[Word]:
    """One meaning for each run. The words that have none are added to `unknown`."""
    tagged: list[Word] = []
    runs.append(_END)
    last, phrases, has_noun, in_view = STOP, 0, False, False
    is_picture = vocabulary.space == "image"
    for at in range(len(runs) - 1):
        meanings = runs[at]
        word = meanings[0]
        if word.type == "THEN":
            if last.type not in _ENDED or all(each.type != "COMMAND" for each in tagged):
                continue
            meanings = (word := AND,)
        elif word.type == "THAT" and last.value == "pause" and _asks_which(word, tagged, runs[at + 1]):
            meanings = vocabulary.table.meanings(["which", "one"])
            word = meanings[0]
        is_mark = last.type == "MARK"
        if is_mark:
            in_view = in_view if last.value == "and" else last.value == "when"
        if (
            (is_mark or last.type == "NOT")
            and word.type != "DETERMINER"
            and (verb := imperative(runs, at, tagged))
        ):
            word = verb
        elif len(meanings) > 1 or word.type in _UNSURE:
            view_fits = in_view or (
                (is_mark or last.type == "POSE") and (last.value == "stop" or not has_noun)
            )
            for each in meanings:
                if each.type == "VIEW" and _is_relative(word, tagged):
                    meanings = tuple(other for other in meanings if other.type != "VIEW") or meanings
            word = _meaning(meanings, last, runs[at + 1], view_fits, has_noun, vocabulary)
        if "source" in word.flags and word.text.startswith("off") and _describes(tagged):
            word = word.altered(negated=True)  # "the box off the floor", unlike "take the box off the floor"
        type = word.type
        if type in _ORDINARY and phrases <= MAX_PHRASES:
            if is_picture and last.type in ("NOUN", "AFTER") and _is_side(word):
                word = word.as_a("AFTER")  # "guy left black coat"
            elif is_picture and last.type in ("NOUN", "AFTER") and _is_worn(word, tagged):
                tagged.append(_WITH)
                phrases += 1
            has_noun = has_noun or (type == "NOUN" and not in_view)
            tagged.append(last := word)
            continue
        phrases += type in PHRASE or type in ("SIDE", "OR", "EXCEPT", "NOT", "VIEW")
        if type == "UNKNOWN" or phrases > MAX_PHRASES:
            unknown += [part for part in word.text.split() if part[0].isalnum()]
            if phrases < MAX_PHRASES and _joins(word.text, last, runs[at + 1], is_picture):
                tagged.append(last := _VERB)
                phrases += 1
            elif phrases <= MAX_PHRASES and _may_be_noun(word.text, last, first=not tagged):
                tagged.append(last := Word("ADJECTIVE", Noun(word.text), ("unknown",), word.text))
        elif type == "VIEW" and word.value in ("centre", "entering"):
            tagged += [Word("POSE", word.value), last := Word("MARK", "when")]
        elif type == "SIDE":
            tagged += [word.as_a("RELATION"), last := Word("PRONOUN", IT)]
        elif type != "FILLER":
            tagged.append(word)
            last = last if type in ("THAT", "NOT") and last.type == "NOUN" else word
            in_view = (in_view or type == "VIEW") and type != "COMMAND"
    return tagged


def _asks_which(word: Word, before: list[Word], ahead: Meanings) -> bool:
    """Whether "which is" asks for one of a list: "the sofa or the chair, which is bigger?"."""
    is_list = any(each.value == "and" or each.type == "OR" for each in before)
    compares = getattr(ahead[0].value, "kind", "") == "comparison" or ahead[0].text.startswith(
        ("clos", "far")
    )
    return (
        word.text.startswith("which") and is_list and compares and all(w.type not in PHRASE for w in before)
    )


def _describes(before: list[Word]) -> bool:
    """Whether the next run is said of an object, and is no part of a command."""
    is_predicate = bool(before) and (before[-1].type == "THAT" or before[-1].value == "is")
    return is_predicate or all(word.type != "COMMAND" for word in before)


def _is_relative(word: Word, before: list[Word]) -> bool:
    """Whether a run is a relation and no view: after "that is", or as in "the man sitting on the bench"."""
    if before and before[-1].type == "NOUN" and word.text.partition(" ")[0] in listed("postures"):
        return True
    return bool(before) and (before[-1].type == "THAT" or any(word.type == "BOTH" for word in before))


def _is_side(word: Word) -> bool:
    is_comparison = word.type == "ADJECTIVE" and getattr(word.value, "kind", "") == "comparison"
    return is_comparison and word.value.name in word_lists()["other_ends"] and word.text != "top"


def _is_worn(word: Word, before: list[Word]) -> bool:
    """Whether a caption has left out the "with" of "man blue shirt"."""
    said = word.value
    if word.type not in ("NOUN", "ADJECTIVE") or said is None or isinstance(said, int):
        return False
    if isinstance(said, Noun) and (said.kind != "class" or may_be_alive(said.word)):  # "female chef"
        return False
    nouns = [each.value.word for each in before if each.type == "NOUN"]
    return bool(nouns) and "person" in kinds(nouns[-1]) | stand_ins(nouns[-1])


def _joins(text: str, last: Word, ahead: Meanings, is_picture: bool) -> bool:
    """Whether a word that nothing knows is a verb between two noun phrases: "the woman cutting a cake"."""
    has_object = ahead[0].type == "DETERMINER" or (
        is_picture and ahead[0].type in ("NOUN", "ADJECTIVE") and not _is_side(ahead[0])
    )
    has_subject = last.type in ("NOUN", "AFTER") or last.value == "is"
    if is_picture and last is STOP and text.endswith("ing"):  # "eating donut", unlike "smiling girl"
        is_thing = ahead[0].type == "NOUN" and not may_be_alive(ahead[0].value.word)
        has_subject = ahead[0].type == "DETERMINER" or (is_thing and text not in listed("postures"))
    return has_subject and has_object and len(text) > 4 and text.endswith(("ing", "s"))


def _may_be_noun(text: str, last: Word, first: bool) -> bool:
    if last.type == "DETERMINER" or not text[0].isalnum():
        return text[0].isalnum()
    is_verb = len(text) > 5 and text.endswith(("ed", "ing", "ly"))
    awaited = last.type in PHRASE or last.type in ("ADJECTIVE", "VIEW", "COMMAND", "EXCEPT")
    return not is_verb and (first or awaited or (last.type == "MARK" and last.value == "choose"))


def _meaning(
    meanings: Meanings, last: Word, ahead: Meanings, view_fits: bool, has_noun: bool, vocabulary: Vocabulary
) -> Word:
    """One of a run's meanings, by the word before it and the meanings of the run after it."""
    within = last.type in _OPEN
    if len(meanings) == 1 and within and meanings[0].type == "ADJECTIVE":
        return meanings[0]
    goes_on = False
    for word in ahead:
        type = word.type
        if type == "NOUN":
            goes_on = goes_on or word.value.kind != "id"
        elif type == "UNKNOWN" or (type in _ADJECTIVAL and ahead[0].type not in ("RELATION", "AFTER")):
            goes_on = goes_on or not (within and isinstance(word.value, int))
    if (
        "counted" in ahead[0].flags
        and (count := next((w for w in meanings if isinstance(w.value, Count)), None))
        and last.type != "DETERMINER"
    ):
        return Word("ADJECTIVE", count.value.number, (), count.text)  # "2 from the left"
    by_type = {word.type: word for word in reversed(meanings)}
    by_type.pop("NUMBER", None)
    awaited = within or last.type in PHRASE
    verb = by_type.pop("COMMAND", None)
    if verb and last.type == "DETERMINER" and not by_type:  # "the pull out desk"
        return verb.as_a("UNKNOWN")
    is_nominal = awaited or ("NOUN" in by_type and ahead[0].type != "DETERMINER")  # "the lift"
    if verb and "fetch" in verb.flags and not (by_type and is_nominal):
        return verb
    if (view := by_type.pop("VIEW", None)) and not ("AFTER" in by_type and last.type in ("NOUN", "AFTER")):
        if not within and (view_fits or (view.value != "from" and (not by_type or last.value == "pause"))):
            return view
        if not by_type and not within:  # "the lamp standing by the door"
            return Word("RELATION", _PLACED, (), view.text)
    if not by_type:
        return meanings[0].as_a("UNKNOWN")
    adjective = by_type.get("ADJECTIVE") or by_type.get("QUALITY")
    noun = _noun(meanings, by_type, last, ahead, goes_on) if "NOUN" in by_type else None
    present = noun is not None and vocabulary.count(noun.value) > 0
    if noun and "QUALITY" in by_type:  # "glass" is a cup only where nothing else can be the noun
        present = vocabulary.has(noun.value) or (ahead[0].value != "and" and last.type != "NOUN")
    elif noun and adjective and last.type == "DETERMINER" and not has_noun and ahead[0].type != "OR":
        is_color = getattr(adjective.value, "kind", "") == "color"  # "pick up the orange" is about a fruit
        present = present or (is_color and ahead[0].value != "and" and noun.value.kind == "class")
    if adjective and not (present and not goes_on):
        if "RELATION" in by_type and not within and any(map(_starts_landmark, ahead)):
            return by_type["RELATION"]  # "nearest the door"
        if "RELATION" in by_type and last.type == "NOUN" and ahead[0].type == "NOUN":
            return by_type["RELATION"]  # "chair nearest window"
        if "AFTER" in by_type and not within and not (goes_on and last.type != "NOUN"):
            return by_type["AFTER"]
        return _adjective(adjective, last, ahead, goes_on)
    if noun and (within or len(by_type) == 1 or (present and (last.type != "NOUN" or "FILLER" in by_type))):
        return noun
    return next((word for word in meanings if word.type != "NOUN" and word.type in by_type), meanings[0])


def _noun(
    meanings: Meanings, by_type: dict[str, Word], last: Word, ahead: Meanings, goes_on: bool
) -> Word | None:
    """Which of a run's nouns is meant: a label follows an article, and a name or an id needs none."""
    nouns = {word.value.kind: word for word in reversed(meanings) if word.type == "NOUN"}
    is_bare = last.type not in _OPEN and not goes_on
    if is_bare and "name" in nouns:
        return nouns["name"]
    # "next to 3" is an id, and "next to 3 chairs" is not.
    is_landmark = (last.type in PHRASE and last.type != "OF") or last.type in ("VIEW", "MARK", "COMMAND")
    is_bare = is_bare and not ("class" in nouns and (last.type == "NOUN" or last.text == "'s"))  # a compound
    if "id" in nouns and len(by_type) > 1 and nouns["id"].text.isalpha():  # an id such as "left" or "up"
        is_bare = is_bare and is_landmark and last.value != "is"
    if "id" in nouns and is_bare and (is_landmark or "ADJECTIVE" not in by_type) and ahead[0].type != "OF":
        return nouns["id"]
    return (
        nouns.get("something")
        or nouns.get("class")
        or nouns.get("name")
        or (nouns["id"] if len(by_type) == 1 else None)
    )


def _starts_landmark(word: Word) -> bool:
    return word.type == "DETERMINER" or (word.type == "NOUN" and word.value.kind == "name")


def _adjective(word: Word, last: Word, ahead: Meanings, goes_on: bool) -> Word:
    if isinstance(word.value, Modifier) and last.type not in _OPEN:
        if "emphatic" in word.flags and any(
            w.type in PHRASE or w.type in ("AFTER", "QUALITY") for w in ahead
        ):
            return _FILLER  # "right next to"
        if not goes_on and last.type in _ENDED and ahead[0].type != "OR":
            return word.as_a("AFTER")  # "the bed that is white"
    return word if word.type == "ADJECTIVE" else word.as_a("ADJECTIVE")
