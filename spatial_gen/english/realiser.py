"""From a tree to English with one reading.

A phrase that directly follows a noun is about that noun. "and" returns to the head of the whole description,
so a landmark with several relations brackets them: "that is both ... and ...".
"""

import re
from functools import lru_cache

from msgspec.structs import replace

from spatial_gen.english.tree import SOMETHING, Modifier, Noun, Phrase, Utterance, View
from spatial_gen.lexicon import (
    LABELS,
    has_no_number,
    is_countable,
    is_numbered,
    is_plural,
    plural,
    said_label,
    word_lists,
)
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.traits import Trait, traits

VIEWS = {
    "facing": "facing {}",
    "from": "with your back to {}",
    "speaker": "from my side",
    "addressee": "from your side",
}
THING = "thing"
_PERSON = Trait.PERSON.value
_UNSAID = ("raised", "hinted")  # roles of what a text implies and does not word
ON_TOP_OF = "on top of {}"  # "on", where that would read as a place: "on the wall"
# How a relation is said with a distance, by its name and whether it is negated. Any other follows its distance.
DISTANT = {
    ("near", False): "{distance} from {}",
    ("within", False): "within {distance} of {}",
    ("within", True): "more than {distance} from {}",
}

Span = tuple[int, int, Utterance]


def realise(utterance: Utterance) -> str:
    """The English for a tree.

    >>> desk = Utterance(Noun("desk"), definite=False)
    >>> realise(Utterance(Noun("mug"), (Modifier("color", "red"),), (Phrase("on", (desk,)),)))
    'the red mug on a desk'
    """
    return worded(utterance)[0]


def worded(utterance: Utterance) -> tuple[str, list[Span]]:
    """The English for a tree, and the start, the end and the node of each noun phrase's nominal in it.

    >>> text, spans = worded(Utterance(Noun("mug"), (), (Phrase("on", (Utterance(Noun("desk")),)),)))
    >>> [text[start:end] for start, end, _ in spans]
    ['the mug', 'the desk']
    """
    spans: list[Span] = []
    text, view, phrases = "", utterance.view, []
    if view is not None:
        if view.start is not None:
            text = _landmark("from ", view.start, None, spans) + ", "
        text += VIEWS[view.kind].removesuffix("{}")
        text = (_landmark(text, view.landmark, None, spans) if view.landmark else text) + ", "
    for phrase in utterance.relations:
        if phrase.role not in _UNSAID:
            phrases.append(phrase)
    if phrases and (len(phrases) == 2 or utterance.modifiers) and _fronts(utterance, phrases):
        text, phrases = _phrase(text, phrases[0], utterance, None, spans) + ", ", phrases[1:]
        view = None  # "it" would now be that phrase's landmark
    head = utterance
    if utterance.modifiers and (place := _narrowing_place(utterance)):
        text, view = f"{text}{place.wording or modifier_name(place)}, ", None
        head = replace(utterance, modifiers=tuple(each for each in utterance.modifiers if each is not place))
    text = _spanned(text, _nominal(head, None, True), utterance, spans)
    joint = " "
    for phrase in phrases:
        text, joint = _phrase(text + joint, phrase, utterance, view, spans), " and "
    return _logic(text, utterance, spans) if utterance.either or utterance.excluded else text, spans


def phrase_text(phrase: Phrase) -> str:
    """The English for a relation phrase alone: "on the desk"."""
    return _phrase("", phrase, Utterance(SOMETHING), None, [])


@lru_cache(maxsize=LABELS)
def modifier_name(modifier: Modifier) -> str:
    """What a modifier is called in a `meaning`: "red", "in the kitchen", "second from the left"."""
    name = modifier.name
    if modifier.kind == "region":
        name = region_wording(name)
    elif modifier.kind == "number":
        name = f"number {name}"
    elif modifier.kind == "place" and modifier.rank > 1:
        name = PLACES[name].ordinal.format(nth=ordinal(modifier.rank))
    elif modifier.kind == "comparison" and modifier.rank > 1:
        name = " ".join(COMPARISONS[name].ordinal.format(nth=ordinal(modifier.rank), noun="").split())
    return f"not {name}" if modifier.negated else name


def relation_name(phrase: Phrase) -> str:
    """What a relation is called in a `meaning`: "closest to", "second closest to"."""
    return _qualifiers(phrase.negated, phrase.rank) + phrase.relation


def ordinal(rank: int) -> str:
    words: list[str] = word_lists()["ordinals"]
    if rank <= len(words):
        return words[rank - 1]
    return f"{rank}{'th' if rank % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


@lru_cache(maxsize=LABELS)
def region_wording(region: str) -> str:
    """
    >>> [region_wording(region) for region in ("kitchen", "room 3", "level 1", "ground floor")]
    ['in the kitchen', 'in room 3', 'on level 1', 'on the ground floor']
    """
    words = region.lower().split() or [""]
    if " ".join(words) in word_lists()["adverbs"]:
        return region
    has_code = re.search(r"\d|^.$", words[-1])  # "map level 2", "unnamed level A"
    is_storey = any(word in word_lists()["storeys"] for word in (words[0], *words[-2 if has_code else -1 :]))
    is_name = words[0] == "the" or words[0].endswith("'s") or has_code or words[0] == "level"
    return f"{'on' if is_storey else 'in'} {'' if is_name else 'the '}{region}"


@lru_cache(maxsize=LABELS)
def trails(attribute: str) -> bool:
    """Whether an attribute is a phrase, and so follows its noun: "with a handle"."""
    first, _, rest = attribute.lower().partition(" ")
    return bool(rest) and first in word_lists()["trailing"]


def stands_bare(noun: Noun) -> bool:
    """Whether a noun needs no article: "Rex", "O3", "gate 3"."""
    return noun.kind in ("name", "id") or (noun.kind == "class" and is_numbered(noun.word))


def _word(noun: Noun) -> str:
    return said_label(noun.word) if noun.kind == "class" else THING if noun.kind == "something" else noun.word


def _fronts(head: Utterance, phrases: list[Phrase]) -> bool:
    """Whether the first phrase goes before the head, because the rest ranks within it."""
    first = RELATIONS[phrases[0].relation]
    opening = first.wording.partition(" ")[0]
    if first.sign or opening == "with" or opening.endswith("ing"):  # "facing the door," would set a view
        return False
    if len(phrases) > 1:
        return len(phrases) == 2 and bool(RELATIONS[phrases[1].relation].sign)
    is_long = phrases[0].landmarks[0].size > 0
    compared = [_wording(each) for each in head.modifiers if each.kind == "comparison"]
    return any(is_long or not wording.endswith("{noun}") for wording in compared)


def _narrowing_place(head: Utterance) -> Modifier | None:
    """The place that goes first, if words after the noun pick from it: "in the top row, the jar on the left"."""
    place, last = head.modifiers[0], head.modifiers[-1]
    narrows = (
        place.kind == "place" and PLACES[place.name].family in ("row", "picture") and place.role == "stated"
    )
    if not narrows or place.negated or len(head.modifiers) + len(head.relations) != 2:
        return None
    if head.relations:
        return place if RELATIONS[head.relations[0].relation].sign else None
    return place if last.kind == "comparison" and not _wording(last).endswith("{noun}") else None


def _spanned(text: str, nominal: str, node: Utterance, spans: list[Span]) -> str:
    spans.append((len(text), len(text) + len(nominal), node))
    return text + nominal


def _qualifiers(negated: bool, rank: int) -> str:
    return "not " * negated + (f"{ordinal(rank)} " if rank > 1 else "")


def _length(metres: float) -> str:
    if 0 < metres < 1:
        return f"{metres * 100:.12g} cm"
    return f"{metres / 1000:.12g} km" if metres >= 1000 else f"{metres:.12g} m"


def _phrase(text: str, phrase: Phrase, head: Utterance, view: View | None, spans: list[Span]) -> str:
    """`text` and then a phrase."""
    wording, first = phrase.wording, phrase.landmarks[0]
    if phrase.relation == "on" and f"on {_nominal(first, head.noun)} ".startswith(_PLACES_ON):
        wording = ON_TOP_OF
    opening, rest = _pieces(phrase.relation, wording, phrase.negated, phrase.rank, phrase.distance)
    if first.plural and phrase.landmarks[1:] == (first,):  # "between the beds"
        return _landmark(text + opening, first, head.noun, spans)
    faced = view.landmark if view and len(rest) == 1 and not rest[0] else None
    text += opening
    for nth, after in enumerate(rest):
        landmark = phrase.landmarks[nth]
        if faced and faced.definite and landmark == faced:
            text = _spanned(text, _pronoun(landmark), landmark, spans)
        else:
            text = _landmark(text, landmark, head.noun, spans)
        if after:
            text += after.removesuffix("it") + _pronoun(head) if after.endswith(" it") else after
    return text


@lru_cache(maxsize=LABELS)
def _pieces(
    relation: str, wording: str, negated: bool, rank: int, distance: float | None
) -> tuple[str, tuple[str, ...]]:
    """A phrase's words before its first landmark, and those after each landmark."""
    wording, qualifiers = wording or RELATIONS[relation].wording, _qualifiers(negated, rank)
    if distance is not None:
        if (relation, negated) in DISTANT:
            wording, qualifiers = DISTANT[relation, negated], ""
        else:
            wording = DISTANT.get((relation, False), f"{{distance}} {wording}")
        wording = wording.replace("{distance}", _length(distance))
    opening, *rest = (qualifiers + wording).split("{}")
    return opening, tuple(rest)


_PLACES_ON = tuple(
    f"{place} "
    for place in (*PLACES, "on the left", "on the right", "on the ground")
    if place.startswith("on ")
)


def _is_several(utterance: Utterance) -> bool:
    return utterance.plural or (utterance.noun.kind == "class" and is_plural(_word(utterance.noun)))


def _pronoun(utterance: Utterance) -> str:
    return "them" if _is_several(utterance) else "it"


def _landmark(text: str, landmark: Utterance, head: Noun | None, spans: list[Span]) -> str:
    """`text` and then a noun phrase that is not the head."""
    text = _spanned(text, _nominal(landmark, head), landmark, spans)
    if landmark.relations:
        *others, last = landmark.relations
        text += " "
        # People take "on the table closest to the door" to be about the head; a local relation they nest.
        if others or last.negated or not RELATIONS[last.relation].local:
            text += "that are " if _is_several(landmark) else "that is "
        if others:
            text += "both " if len(others) == 1 else "at once "
            for nth, phrase in enumerate(others):
                text = _phrase(text + ", " * bool(nth), phrase, landmark, None, spans)
            text += " and "
        text = _phrase(text, last, landmark, None, spans)
    return _logic(text, landmark, spans) if landmark.either or landmark.excluded else text


def _logic(text: str, utterance: Utterance, spans: list[Span]) -> str:
    """`text` and then the alternatives that its nominal leaves out, and the exceptions."""
    for options in utterance.either[_names_choice(utterance) :]:
        text += " that are " if _is_several(utterance) else " that is "
        for nth, option in enumerate(options):
            text += " or " * bool(nth)
            if (
                option.noun not in (utterance.noun, SOMETHING)
                or option.size == 0
                or len(option.relations) > 1
            ):
                text = _landmark(text, option, None, spans)
                continue
            text += " ".join(map(modifier_name, option.modifiers))
            for phrase in option.relations:
                text = _phrase(text + " " * bool(option.modifiers), phrase, option, None, spans)
    for nth, other in enumerate(utterance.excluded):
        text = _landmark(text + (" and " if nth else " other than "), other, None, spans)
    return text


def _names_choice(utterance: Utterance) -> bool:
    """Whether the nominal is its first alternatives: "the cup or the bowl"."""
    if not utterance.either or utterance.noun != SOMETHING or utterance.modifiers:
        return False
    return all(option.noun != SOMETHING and not option.relations for option in utterance.either[0])


def _nominal(node: Utterance, head: Noun | None, is_head: bool = False) -> str:
    """The noun with its determiner and modifiers."""
    if node.either and _names_choice(node):
        return " or ".join([_nominal(option, None) for option in node.either[0]])
    return _determined(
        node.noun,
        node.modifiers,
        bool(node.relations),
        node.definite,
        node.plural,
        node.count,
        node.among,
        None if node.definite else head,
        is_head,
    )


@lru_cache(maxsize=LABELS)
def _determined(
    noun: Noun,
    modifiers: tuple[Modifier, ...],
    is_related: bool,
    definite: bool,
    several: bool,
    count: int,
    among: int,
    head: Noun | None,
    is_head: bool,
) -> str:
    """A nominal, from the few things that it depends on. It `is_related` if a phrase follows it."""
    if noun.kind == "pronoun":
        return noun.word
    word = _word(noun)
    if not modifiers and not several:
        if noun.kind == "something" and not definite:
            return noun.word
        if definite and not is_related and stands_bare(noun):
            return word
    has_number = any(modifier.kind == "number" for modifier in modifiers)
    is_one_of = is_head and not (definite or several or has_number) and plural(word) != word
    text = said = plural(word) if several or is_one_of else word
    if modifiers:
        text = _modified(text, modifiers, bool(traits(noun.word) & _PERSON))
    if is_one_of:
        return f"one of the {_cardinal(among)}{text}"
    if several and count > 1:
        return f"both {text}" if count == 2 and is_head else f"the {_cardinal(count)}{text}"
    if definite:
        if several:  # where there are several, "the clothes" can only be all of them
            is_unmarked = said == word and (modifiers or is_related or not has_no_number(word))
            return f"all the {text}" if is_head or is_unmarked else f"the {text}"
        return text if has_number and text.startswith(word) else f"the {text}"
    again = head is not None and head.kind == noun.kind and _word(head) == word
    if several:
        return f"several other {text}" if again else f"several {text}"
    if noun.kind == "class" and not is_countable(word):
        return f"some other {text}" if again else f"some {text}"
    return f"another {text}" if again else f"{_article(text.partition(' ')[0])} {text}"


def _cardinal(count: int) -> str:
    """A number and a space, or nothing for less than two."""
    words: list[str] = word_lists()["numbers"]
    return "" if count < 2 else f"{words[count - 2] if count - 2 < len(words) else count} "


def _modified(noun: str, modifiers: tuple[Modifier, ...], is_person: bool) -> str:
    """A person's colour is that of their clothes: "the person in black"."""
    modifiers = tuple(modifier for modifier in modifiers if modifier.role not in _UNSAID)
    noun = " ".join([noun, *(modifier.name for modifier in modifiers if modifier.kind == "number")])
    attributes = [modifier for modifier in modifiers if modifier.kind == "attribute"]
    after = [each for each in modifiers if each.kind in ("region", "place")]
    after += [each for each in attributes if trails(each.name)]
    attributes = [each for each in attributes if each not in after]
    colors = [modifier for modifier in modifiers if modifier.kind == "color"]
    if is_person:
        noun, colors = " ".join([noun, *("not " * each.negated + f"in {each.name}" for each in colors)]), []
    materials: list[Modifier] = []
    while attributes and attributes[-1].name in word_lists()["materials"]:
        materials.insert(0, attributes.pop())
    text = " ".join([*("non-" * word.negated + word.name for word in attributes + colors + materials), noun])
    for modifier in modifiers:
        if modifier.kind == "comparison":
            text = _compared(text, modifier)
    return " ".join([text, *(each.wording or modifier_name(each) for each in after)])


def _compared(noun: str, modifier: Modifier) -> str:
    if modifier.negated:
        return f"{noun} that is {modifier_name(modifier)}"
    return _wording(modifier).format(noun=noun, nth=ordinal(modifier.rank))


def _wording(comparison: Modifier) -> str:
    entry = COMPARISONS[comparison.name]
    first = entry.of_two if comparison.comparative else entry.wording
    return comparison.wording or (entry.ordinal if comparison.rank > 1 else first)


@lru_cache(maxsize=LABELS)
def _article(word: str) -> str:
    lower = word.lower()
    if re.match(r"[A-Z](?![a-zA-Z]{4}|[a-z])", word):  # initials, read letter by letter
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    if lower.startswith(tuple(word_lists()["consonant_sound"])):
        return "a"
    vowel = re.match(r"[aeiouàáâäèéêíîóôöü8]|1[18](?!\d)", lower)
    return "an" if vowel or lower.startswith(tuple(word_lists()["vowel_sound"])) else "a"
