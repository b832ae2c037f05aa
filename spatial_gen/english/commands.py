"""Commands: which word is a verb, which of several is the action, and where a destination starts."""

from itertools import pairwise

from spatial_gen.english.runs import Meanings, listed
from spatial_gen.english.tree import IT, Modifier, Noun, Phrase
from spatial_gen.english.words import NOMINAL, PHRASE, STOP, Word
from spatial_gen.lexicon import kinds, stand_ins

_GOAL = Word("GOAL")
_TO = Word("RELATION", Phrase("near", (), cue="toward", role="loose"), ("goal",), "to")
_TELLING = ("COMMAND", "NOUN", "ADJECTIVE")
_FRONTED = ("VIEW", "POSE", "RELATION", "AFTER")
_MAY_BE_VERBS = ("UNKNOWN", "NOUN", "QUALITY")


def with_verb_by_its_object(runs: list[Meanings]) -> list[Meanings]:
    """ "Get facing the door, the left chair" as "facing the door, get the left chair"."""
    if len(runs) > 4 and runs[0][0].type == "COMMAND" and runs[1][0].type in _FRONTED:
        for at in range(2, len(runs) - 2):
            if runs[at][0].type == "COMMAND" or runs[at][0].value == "stop":
                break
            if runs[at][0].value == "pause" and runs[at + 1][0].type == "DETERMINER":
                is_apposition = runs[at + 2][0].text == "one"  # "get on the bed, the one by the window"
                return runs if is_apposition else [*runs[1 : at + 1], runs[0], *runs[at + 1 :]]
    return runs


def imperative(runs: list[Meanings], at: int, before: list[Word]) -> Word | None:
    """The verb that a run is, if it starts a clause and an object follows. Its particle becomes filler."""
    is_forbidden = bool(before) and before[-1].type == "NOT"
    before = before[:-1] if is_forbidden else before  # "do not open the door"
    if before and before[-1].value not in ("stop", "and", "pause", "when"):
        return None
    meanings, ahead = runs[at], runs[at + 1]
    first = meanings[0]
    has_article = ahead[0].type in ("DETERMINER", "PRONOUN") or ahead[0].text.endswith("thing")
    has_article = has_article or (first.type == "UNKNOWN" and any(map(_is_name, ahead)))  # "follow Bob"
    if verb := next((word for word in meanings if word.type == "COMMAND"), None):
        has_article = has_article or ahead[0].text == "that"
        is_nominal = any(word.type in ("NOUN", "ADJECTIVE", "QUALITY") for word in meanings)
        has_object = any(word.type in NOMINAL or word.type in ("UNKNOWN", "QUALITY") for word in ahead)
        if "put" in verb.flags and ahead[0].type == "RELATION" and any(w.type == "COMMAND" for w in before):
            return verb  # "grab the egg, put in the pan"
        is_view = first.type == "VIEW" and any(run[0].type == "MARK" for run in runs[at:-1])
        return verb if (has_article or (has_object and not is_nominal)) and not is_view else None
    text = first.text
    may_be_verb = first.type in _MAY_BE_VERBS or getattr(first.value, "kind", "") == "attribute"
    if not may_be_verb or not text.isalpha() or (len(text) > 5 and text.endswith(("ed", "ing", "ly"))):
        return None
    if getattr(first.value, "kind", "") in ("something", "name", "id"):
        return None
    starts_sentence = not before or (before[-1].value == "stop" and first.type == "UNKNOWN")
    if not starts_sentence and all(word.type != "COMMAND" for word in before):
        return None
    if has_article and not (first.type == "NOUN" and runs[at + 2][0].text == "one"):
        return Word("COMMAND", None, (), text)
    particle = ahead[0].text
    if first.type == "UNKNOWN" and particle in listed("particles") and runs[at + 2][0].type == "DETERMINER":
        runs[at + 1] = (Word("FILLER"),)
        return Word("COMMAND", None, (), f"{text} {particle}")
    return None


def as_command(words: list[Word]) -> list[Word]:
    """ "The milk goes in the fridge" as "put the milk in the fridge". Any other "goes" adds nothing."""
    at = next(at for at, word in enumerate(words) if word.type == "BELONGS")
    rest = [word for word in words[at:] if word.type != "BELONGS"]
    is_statement = at > 0 and all(word.type not in ("MARK", "COMMAND", "NOT") for word in words[:at])
    if is_statement and words[at - 1].type != "THAT" and rest and rest[0].type in (*PHRASE, "AFTER"):
        if rest[0].type != "AFTER":
            rest[0] = Word(rest[0].type, rest[0].value, {*rest[0].flags, "goal", "resting"}, rest[0].text)
        return [Word("COMMAND", None, ("put",), "put"), *words[:at], *rest]
    return [*words[:at], *rest]


def commanded(words: list[Word], plain: list[str], unknown: list[str]) -> tuple[list[Word], str]:
    """The words with one command left and its destination marked, and that command's action.

    `plain` has the text's words as written, with the filler that may be a verb's particle.
    """
    last_word = plain[-1]
    unknown += [word.text for word, following in pairwise(words) if _is_condition(word, following)]
    particle = last_word if last_word in listed("telling_particles") else None
    if particle and words[-1].text == particle:  # "turn the lamp on"
        words = words[:-1]
    words = _one_errand(_in_plain_order(_without_tool(words, unknown)), last_word, unknown)
    starts = [at for at, word in enumerate(words) if word.type == "COMMAND"]
    ends = [_clause_end(words, start) for start in starts]
    goals = [_goal(words, start, end, last_word) for start, end in zip(starts, ends, strict=True)]

    def weight(nth: int) -> tuple[bool, bool, bool, int]:
        fetches = "fetch" in words[starts[nth]].flags or "put" in words[starts[nth]].flags
        return (
            not _is_forbidden(words, starts[nth]),
            goals[nth] is not None,
            fetches,
            nth if fetches else -nth,
        )

    main = max(range(len(starts)), key=weight)
    start, end, goal = starts[main], ends[main], goals[main]
    verb, *particles = words[start].text.split()
    verb = verb.removesuffix("s") if "fetch" in words[start].flags else verb
    if "fetch" in words[start].flags:
        particles = []
    elif end == len(words) and particle and goal is None:
        particles.append(particle)
    telling = listed("telling_particles") | listed("telling_prepositions")
    action = " ".join([verb, *[each for each in particles if each in telling][:1]])
    if goal is None and ("put" in words[start].flags or "shift" in words[start].flags):
        unknown += [word for word in plain if word in listed("pointing")]
    # In "take the cup and put it in the sink", the first verb has the object.
    owner = main
    while (
        owner and words[starts[owner] + 1 : starts[owner] + 2] and words[starts[owner] + 1].type == "PRONOUN"
    ):
        owner -= 1
    kept = list(words)
    for nth, at in enumerate(starts):
        if nth != owner:
            is_choice = "fetch" in words[at].flags or nth == main
            if not _is_forbidden(words, at):
                kept[at] = STOP if is_choice else Word("MARK", "there")
            unknown += [] if is_choice else words[at].text.split()[:1]
    if _is_forbidden(words, start):  # the object is then only a guess at what is wanted instead
        unknown.append("not")
    if goal is not None:
        if whole := _whole_after(words, goal):
            is_inside = words[goal].text.startswith("in")
            kept[goal:whole] = [_GOAL, Word("RELATION", Phrase("near", ()), ("part",), "in " * is_inside)]
        elif words[goal].text == "inside" and goal + 1 < end and words[goal + 1].type not in NOMINAL:
            kept[goal : goal + 1] = [_GOAL, words[goal], Word("PRONOUN", IT)]  # "put it inside, on the left"
        elif words[goal - 1].type != "DISTANCE":
            kept[goal : goal + 1] = _destination(words[goal], unknown)
        elif words[goal].type == "RELATION":  # "10 cm behind the plate"
            kept.insert(goal - 1, _GOAL)
        else:
            unknown.append(f"{words[goal - 1].text} {words[goal].text}")
            kept[goal - 1 : goal + 1] = [STOP]
    return kept, action


def _is_condition(word: Word, following: Word) -> bool:
    """Whether it is the "if" of "if the box is open" and not of "if you face the door", or "before you ..."."""
    if word.text not in listed("conditions"):
        return False
    if word.type == "MARK":
        return following.type == "DETERMINER" or following.value == "there"
    return word.type != "RELATION" or following.value == "when"


def _is_name(word: Word) -> bool:
    return word.type == "NOUN" and word.value.kind == "name"


def _without_tool(words: list[Word], unknown: list[str]) -> list[Word]:
    """The words without "using the knife", whose noun joins `unknown`."""
    verb = None
    for at, word in enumerate(words):
        verb = word.text if word.type == "COMMAND" else verb
        if verb and (word.text == "using" or (word.text == "with" and verb in listed("wielding"))):
            end = next((k for k in range(at, len(words)) if words[k].type in ("MARK", "COMMAND")), len(words))
            if all(each.type != "PRONOUN" for each in words[at:end]):  # "with a fork on it"
                unknown += [each.text for each in words[at:end] if each.type in _TELLING]
                return [*words[:at], *words[end:]]
    return words


def _in_plain_order(words: list[Word]) -> list[Word]:
    """ "Bring Anna the cup" and "bring the cup back to Anna" as "bring the cup to Anna"."""
    for at in range(len(words) - 2, 0, -1):
        if words[at].type == "COMMAND" and "put" in words[at].flags and words[at + 1].type == "RELATION":
            words = [*words[: at + 1], Word("PRONOUN", IT), *words[at + 1 :]]
    start = next(at for at, word in enumerate(words) if word.type == "COMMAND")
    end, flags = _clause_end(words, start), words[start].flags
    if "put" in flags and "resting" in words[0].flags and _goal(words, start, end, "") is None:
        return [*words[start:end], *words[: start - 1], *words[end:]]  # "in the sink, put the cup"
    if "put" not in flags and "carry" not in flags and "fetch" not in flags:
        return words
    said = words[start + 1 : end]
    noun = next((at for at, word in enumerate(said) if word.type not in ("DETERMINER", "ADJECTIVE")), 0)
    if said[noun + 1 :] and said[noun].type == "NOUN" and said[noun + 1].type == "DETERMINER":
        is_person = _is_name(said[noun]) or "person" in kinds(said[noun].value.word) | stand_ins(
            said[noun].value.word
        )
        said = [*said[noun + 1 :], _TO, *said[: noun + 1]] if is_person else said
    if "put" in flags or "carry" in flags:
        for at, word in enumerate(said[1:], 1):
            if word.text == "back to" or (word.value == "where" and "put" in flags and at == noun + 1):
                said[at] = _TO
            elif word.text == "back on":
                said[at] = Word("RELATION", Phrase("on", ()), ("resting",), "on")
            elif word.text == "back" and said[at - 1].type in ("NOUN", "PRONOUN"):
                said = [*said[:at], *said[at + 1 :]]
                break
    return [*words[: start + 1], *said, *words[end:]]


def _one_errand(words: list[Word], last_word: str, unknown: list[str]) -> list[Word]:
    """The words without a second errand, which joins `unknown`. "Take A and take B" is one errand."""
    start = next(at for at, word in enumerate(words) if word.type == "COMMAND")
    for at in range(start + 2, len(words) - 2):
        if words[at].value != "and" and (words[at].type != "MARK" or words[at + 1].type != "COMMAND"):
            continue
        verb = words[at + 1] if words[at + 1].type == "COMMAND" else None
        rest = [verb or words[start], *words[at + 1 + bool(verb) :]]
        if rest[1].type not in NOMINAL or rest[1].type == "PRONOUN" or _is_forbidden(words, start):
            continue
        has_goals = [
            _goal(each, 0, _clause_end(each, 0), last_word) is not None for each in (words[start:at], rest)
        ]
        if all(has_goals) and all(word.type != "BETWEEN" for word in words[start:at]):
            is_errand = verb or any("resting" in word.flags for word in rest)
            if is_errand and all(word.type != "PRONOUN" for word in rest):
                unknown += [word.text for word in words[at + 1 :] if word.type in _TELLING]
                return words[:at]
        elif verb and verb.text == words[start].text and words[at].value == "and" and not any(has_goals):
            return _one_errand([*words[: at + 1], *rest[1:]], last_word, unknown)
    return words


def _is_forbidden(words: list[Word], verb: int) -> bool:
    return verb > 0 and words[verb - 1].type == "NOT"


def _clause_end(words: list[Word], start: int) -> int:
    for at in range(start + 1, len(words)):
        if words[at].type == "COMMAND" or (words[at].type == "MARK" and words[at].value == "stop"):
            return at
    return len(words)


def _goal(words: list[Word], start: int, end: int, last_word: str) -> int | None:
    """Where a destination starts: at "into" or "to", or after "put" at the first phrase that is free to."""
    flags = words[start].flags
    if flags and "put" not in flags and "carry" not in flags:
        return None
    noun = start + 1
    while (
        noun + 1 < end and words[noun].type in ("DETERMINER", "ADJECTIVE") and words[noun + 1].type in NOMINAL
    ):
        noun += 1
    free = [
        at
        for at in range(noun + 1, end)
        if words[at].type in ("RELATION", "BETWEEN", "AFTER")
        and words[at - 1].type not in ("THAT", "NOT")
        and (words[at - 1].type != "DISTANCE" or "put" in flags or "carry" in flags)
        and "source" not in words[at].flags
        and getattr(words[at].value, "kind", "") not in ("color", "attribute")
        and not (
            words[at + 1 : at + 2] and words[at + 1].type == "PRONOUN" and _follows_with(words, noun, at)
        )
    ]
    goals = [at for at in free if "goal" in words[at].flags]
    if any("nearer" in word.flags for word in words[start:noun]):  # "take the closest chair to the door"
        goals = goals[1:]
    if "put" not in flags:
        # "Push the block to the right". A verb in no list may move its object too.
        sideways = [
            at
            for at in free
            if words[at].text.startswith("to ")
            and "fetch" not in flags
            and (flags or words[at].type == "AFTER")
        ]
        sideways += free[-1:] if "shift" in flags else []
        return next(iter(goals or sideways), None)
    if last_word == "away":
        return None
    # A phrase with a landmark, and of those one that says where a thing rests, is the likelier destination.
    phrases = [at for at in free if words[at].type in PHRASE or _ground(words[at])]
    resting = [at for at in phrases if "resting" in words[at].flags]
    into = [at for at in resting if at in goals]
    enclosing = [at for at in resting[:1] if words[at].value.relation == "inside"]
    # "Put the pen with the books", unlike "put the box with a pen in it away".
    beside = [
        at for at in range(noun + 1, end - 1) if words[at].text == "with" and words[at + 1].text == "the"
    ]
    is_plain = all(word.type != "PRONOUN" for word in words[noun + 1 : end])
    return next(iter(into or enclosing or phrases or free or beside * is_plain), None)


def _whole_after(words: list[Word], goal: int) -> int | None:
    """Where "the table" starts in "on the front, left corner of the table"."""
    if words[goal].type != "AFTER" and "resting" not in words[goal].flags:
        return None
    for at in range(goal + 1, len(words)):
        word = words[at]
        if word.type == "OF" or "part" in word.flags:
            return at + 1
        is_side = getattr(word.value, "kind", "") in ("comparison", "place") or word.text in listed("edges")
        if not (is_side or word.type == "DETERMINER" or word.value == "pause"):
            break
    return None


def _follows_with(words: list[Word], noun: int, at: int) -> bool:
    return any(word.type == "WITH" for word in words[noun:at])


def _ground(word: Word) -> Phrase | None:
    """The relation in a modifier that names somewhere to put a thing: "on the floor", "in the kitchen"."""
    modifier: Modifier = word.value
    if modifier.kind == "region":
        return Phrase("inside", ())
    is_surface = modifier.name in ("on the floor", "on the ceiling", "on the wall")
    return Phrase("on", ()) if is_surface else None


def _destination(word: Word, unknown: list[str]) -> list[Word]:
    if word.type != "AFTER":
        return [_GOAL, word]
    if ground := _ground(word):
        name = word.value.name
        return [_GOAL, Word("RELATION", ground), Word("NOUN", Noun(name.removeprefix("on the ")))]
    unknown.append(word.text.split()[-1])  # "to the right" is no object's place
    return [STOP]
