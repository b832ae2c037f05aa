"""From word classes to the grammar's terminals: a small word gets its terminal from what follows it."""

from spatial_gen.english.tree import Modifier, Phrase
from spatial_gen.english.words import AND, NOMINAL, ONE, PHRASE, STOP, Count, Word
from spatial_gen.lexicon import word_lists
from spatial_gen.world.relations import RELATIONS

_OPEN = ("DETERMINER", "ADJECTIVE")
_STARTS = dict.fromkeys(PHRASE, "phrase") | dict.fromkeys(NOMINAL, "nominal") | {"AFTER": "trailer"}
_PREFIXES = ("NOT", "RANK", "DISTANCE")  # they start whatever the next word starts
_LOGIC = frozenset({"NOR", "BUT", "OR"})
_NOT = Word("NOT")


def terminals(words: list[Word], unknown: list[str]) -> list[Word]:
    """Words that the grammar can take in this order. Those that had a meaning and no place join `unknown`."""
    for each in words:
        if each.type in _LOGIC or "but" in each.flags:
            words = _with_plain_logic(words)
            break
    done: list[Word] = []  # last first
    after, starts, is_paired = STOP, "", False
    for at in range(len(words) - 1, -1, -1):
        word: Word | None = words[at]
        assert word is not None
        type = word.type
        if type == "NOUN":
            if word.value is ONE or (after.type == "NOUN" and words[at + 1] is after):
                word = _noun(word, words, at, after)
            elif at + 2 < len(words) and words[at + 1].text == "'s" and words[at + 1] is not after:
                word = _owner(word, unknown)
        elif type == "DETERMINER":
            last = words[at - 1] if at else STOP
            if last.type == "DETERMINER" or (last.type == "ADJECTIVE" and _is_counted(last)):
                word = None
            elif word.value and _starts_a_list(words, at):
                word = Word("DETERMINER", None, ("definite",))
        elif type in PHRASE:
            is_paired = is_paired or type == "BETWEEN"
            if starts != "nominal" or type == "OF":
                word = _relation(word, words[at - 1] if at else STOP, starts)
            if word and after.type == "PRONOUN" and word.type != "BETWEEN":
                done[-1] = after.as_a("IT")
            elif word and after.type == "EXCEPT" and "denial" in after.flags:  # "with no lamp"
                done.pop()
                word = word.altered(negated=True)
        elif type == "ADJECTIVE":
            if word.value.__class__ is int and starts != "nominal" and _ranks(after):
                word = word.as_a("RANK")
        elif type != "AFTER":
            word = _small_word(word, words, at, after, starts, unknown)
        if word is not None:
            done.append(after := word)
            starts = _STARTS.get(word.type) or (starts if word.type in _PREFIXES else "")
    done.reverse()
    return _paired(done) if is_paired else done


def _with_plain_logic(words: list[Word]) -> list[Word]:
    """ "Nor" as "and not", "or" after "not" likewise, and "but" as "and" or "except"."""
    plain: list[Word] = []
    denied = quantified = has_phrase = False
    for word, after in zip(words, [*words[1:], STOP], strict=True):
        type = word.type
        if type == "NOR" or (type == "OR" and denied):
            # "Not near the door or the window" repeats the whole relation, with its "not".
            plain += [AND] if has_phrase and after.type in ("DETERMINER", "NOUN") else [AND, _NOT]
        elif type == "BUT" or ("but" in word.flags and (quantified or _is_of_a_fellow(words, word))):
            is_exception = (quantified or type != "BUT") and after.type in NOMINAL
            is_instead = denied and after.type == "DETERMINER"  # "not the red one but the blue one"
            plain.append(
                word.as_a("EXCEPT") if is_exception else Word("MARK", "choose") if is_instead else AND
            )
        else:
            plain.append(word)
            quantified = quantified or "every" in word.flags or "any" in word.flags
            if type in ("NOT", "EXCEPT", "MARK"):
                denied, has_phrase = type != "MARK", False
            elif type in PHRASE:
                denied = denied or word.value.negated
                has_phrase = (
                    (plain[-2:-1] != [] and plain[-2].type == "NOT") or word.value.negated or has_phrase
                )
    return plain


def _is_of_a_fellow(words: list[Word], besides: Word) -> bool:
    """Whether it is the "besides" of "a box besides the white one", which is no misspelt "beside"."""
    return next((word.value for word in words[words.index(besides) :] if word.type == "NOUN"), None) is ONE


def _starts_a_list(words: list[Word], both: int) -> bool:
    """Whether "both" is that of "both the cup and the bowl"."""
    noun = next((word for word in words[both:] if word.type == "NOUN"), None)
    return (
        noun is not None and "several" not in noun.flags and any(word.value == "and" for word in words[both:])
    )


def _is_counted(word: Word) -> bool:
    return word.type == "ADJECTIVE" and (
        isinstance(word.value, Count) or "several" in word.flags or "portion" in word.flags
    )


def _ranks(word: Word) -> bool:
    if isinstance(word.value, Phrase):
        return word.type == "RELATION" and bool(RELATIONS[word.value.relation].sign)
    return word.type == "AFTER" and word.value.kind == "comparison"


def _noun(word: Word, words: list[Word], at: int, after: Word) -> Word | None:
    if word.value is ONE:  # "with one chair"
        is_a_count = word.text == "one" and (not at or words[at - 1].type not in _OPEN)
        return None if is_a_count and after.type in ("ADJECTIVE", "NOUN") else word
    # "The closet door" is a compound, and "facing the bed lamp on the left" lacks only a comma.
    are_classes = word.value.kind == after.value.kind == "class" and "several" not in word.flags
    if are_classes and all(each.type != "VIEW" for each in words[max(at - 2, 0) : at]):
        return word.as_a("ADJECTIVE")
    return word


def _relation(word: Word, last: Word, starts: str) -> Word | None:
    if word.type == "OF" and _is_counted(last) and starts == "nominal":
        return None  # "two of the chairs"
    if word.type == "BETWEEN" and starts != "nominal":
        word = word.as_a("RELATION")
    if starts in ("phrase", "trailer"):  # "over by the door", but not "the man in front on the left"
        is_whole = "complete" in word.flags or word.text == "in front"
        return word if is_whole and word.value.relation in word_lists()["converses"] else None
    return word


def _small_word(
    word: Word, words: list[Word], at: int, after: Word, starts: str, unknown: list[str]
) -> Word | None:
    type, last = word.type, words[at - 1] if at else STOP
    is_modifier = after.type == "ADJECTIVE" and isinstance(after.value, Modifier)
    if word.text == "'s" and last.type == "NOUN" and _is_owned(words, at + 1):
        return None
    if type == "MARK":
        return _mark(word, words, at, after, starts) if word.value in ("and", "pause") else word
    if type in ("THAT", "BOTH", "GOAL"):
        return word if starts == "phrase" or (type, starts) == ("THAT", "trailer") else None
    if type == "VIEW":
        return word if starts == "nominal" else None
    if type in ("NOT", "EXCEPT"):
        if starts in ("phrase", "trailer"):
            return _NOT
        if type == "NOT" and is_modifier and last.type not in PHRASE:
            return Word("NON")
        if starts == "nominal":
            return Word("EXCEPT", None, ("denial",) * (type == "NOT"))
        if after.type == "COMMAND" or (after.type == "MARK" and after.value == "choose"):
            return Word("MARK", "not")  # "do not pick the one by the door"
    elif type == "OR":
        if starts in ("phrase", "trailer"):
            return Word("ELSE")
        if is_modifier and last.type == "ADJECTIVE" and isinstance(last.value, Modifier):
            return Word("EITHER")
        if starts == "nominal":
            return word if _joins_nominals(words, at) else Word("MARK", "or")
        return None
    elif type == "DISTANCE":
        if after.type == "RELATION" and after.value.relation not in (
            "above",
            "below",
        ):  # heights are not measured
            return word
    elif type == "NUMBER":
        if last.type == "NOUN":
            return word
    else:
        return word
    unknown += word.text.split()
    return None


def _owner(word: Word, unknown: list[str]) -> Word | None:
    """ "The desk's lamp" is "the desk lamp". No scene says what is Anna's."""
    if word.value.kind == "class":
        return word.as_a("ADJECTIVE")
    unknown.append(word.text)
    return None


def _is_owned(words: list[Word], at: int) -> bool:
    """Whether a noun with no article starts here, which makes the "'s" before it possessive: "the desk's lamp"."""
    noun = next((word for word in words[at:] if word.type != "ADJECTIVE"), STOP)
    return noun.type == "NOUN" and noun.value.kind == "class"


def _joins_nominals(words: list[Word], at: int) -> bool:
    """Whether "or" joins the nominals beside it, and not the whole of "the cup on the desk or the red one"."""
    if not at or words[at - 1].type not in ("NOUN", "ADJECTIVE", "NUMBER"):
        return False
    before = [word.value for word in words[:at] if word.type == "NOUN"]
    following = next((word.value for word in words[at:] if word.type == "NOUN"), None)
    has_phrase = any(word.type in PHRASE for word in words[:at])
    return not (has_phrase and before[1:] and before[-1] != before[0] and following in (ONE, before[0]))


def _mark(word: Word, words: list[Word], at: int, after: Word, starts: str) -> Word | None:
    """What "and" or a comma joins."""
    last = words[at - 1] if at else STOP
    if word.value == "pause" and (after.value == "and" or after.type in ("ALSO", "OR", "ELSE", "EITHER")):
        return None
    last = words[at - 2] if at > 1 and last.value == "pause" else last
    if last.type == "ADJECTIVE" and after.type in ("ADJECTIVE", "NON"):  # "the black and white box"
        is_adjective = isinstance(last.value, Modifier) or "unknown" in last.flags
        if is_adjective and all(each.type != "BETWEEN" for each in words[max(at - 3, 0) : at]):
            is_choice = word.value == "pause" and words[at + 2 : at + 3] and words[at + 2].type == "OR"
            return Word("EITHER") if is_choice and after.type == "ADJECTIVE" else None
    if starts == "phrase":
        if word.value == "and":
            return Word("ALSO")
        if any("series" in each.flags for each in words[:at]):
            return Word("COMMA")
    return word


def _paired(words: list[Word]) -> list[Word]:
    """The words with the "and" of each "between" as PLUS."""
    unpaired = 0
    for at, word in enumerate(words[:-1]):
        mark = word.value if word.type == "MARK" else None
        unpaired = 0 if mark == "stop" else unpaired + (word.type == "BETWEEN")
        if unpaired and mark == "and" and words[at + 1].type in NOMINAL:
            words[at], unpaired = Word("PLUS"), unpaired - 1
    return words
