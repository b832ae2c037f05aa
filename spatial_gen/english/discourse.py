"""From the noun phrases of a text to its heads: which is meant, and what the others say of it."""

from collections.abc import Sequence

from spatial_gen.english.clauses import Clauses
from spatial_gen.english.mentions import GAP, Link, Mention, Part, Sighting, alternatives
from spatial_gen.english.pictures import pictured
from spatial_gen.english.tree import IT, Modifier, Noun, Phrase, Utterance
from spatial_gen.english.trees import (
    TreeBuilder,
    alike,
    converse,
    is_direction,
    is_group,
    is_part,
    is_shell,
    without_landmark,
)
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import ONE, Word
from spatial_gen.lexicon import concept, kinds, word_lists
from spatial_gen.world.relations import RELATIONS

# How much each mark on a noun phrase speaks for its being the object meant.
CLAIMS = {
    "which": 5,
    "sent": 5,
    "correct": 4,
    "after choose": 3,
    "this": 2.5,
    "subject": 1,
    "indefinite": -0.5,
    "after there": -2,
    "after where": -3,
    "unknown": -3,
}
RELATIVE_CLAUSE = -4  # for the lamp in "the cup that the lamp is next to"
THE_OTHER = 1.5  # for the last words of "the red cup is broken, so use the other one"
_REACHED = Word("RELATION", Phrase("closest to", (), cue="from", role="loose"))
_SPOTTED = (
    "closest to",
    "farthest from",
    "near",
    "next to",
    "below",
)  # their landmark may be a mere direction


def gather(
    parts: list[Part], unknown: list[str], vocabulary: Vocabulary
) -> tuple[tuple[Utterance, ...], Phrase | None, str | None]:
    """A text's heads, its destination, and the verb of a command that looked like a view: "face the door"."""
    text = Clauses(parts)
    mentions, loose, sightings, verb = text.mentions, text.loose, text.sightings, None
    seen = [sighting.landmark for sighting in sightings if sighting.landmark] if sightings else []
    for mention in (*mentions, loose, *seen):
        if mention.links:
            _tidy(mention, vocabulary)
    if not (mentions or loose.is_described or loose.rank or loose.noun is not ONE or text.exceptions):
        if text.has_it and not seen:
            mentions = [Mention(IT)]
        elif seen and vocabulary.space == "image":  # "looking at the camera"
            unknown += [word for sighting in sightings for word in sighting.wording.split()[:1]]
        elif seen:
            mentions = [seen.pop()]  # "look at the picture above the seat"
            verb = next(s.wording for s in sightings if s.landmark is mentions[0]).split()[0]
            verb = None if verb.endswith(("ing", "ed")) or verb in ("the", "from", "with", "at") else verb
            sightings = [sighting for sighting in sightings if sighting.landmark is not mentions[0]]
        elif not (unknown and vocabulary.space == "image"):
            return (), None, None
    for mention in (*mentions, loose, *[exception for exception, _ in text.exceptions]):
        if mention.links:
            earlier = mentions[: mentions.index(mention)] if mention in mentions else []
            mentions += _pointed_at(mention, vocabulary, earlier)
    if mentions and loose.links and "after is" in mentions[0].marks and not mentions[0].links:
        mentions += _pointed_at_first(mentions[0], loose, vocabulary)
    if text.destination and text.before_destination and "after choose" in text.before_destination[-1].marks:
        text.before_destination[-1].marks.add("sent")
    head, others, partners = _head(mentions, vocabulary)
    around: list[Mention] = []
    for mention in others + seen:
        around += mention.within()
    if head.noun is ONE and head.is_described and loose.links:
        _choose_between(head, loose)
    around += loose.within() if loose.links else [loose]
    if head.noun is ONE or ("unknown" in head.marks and not head.marks & {"definite", "indefinite"}):
        groups = [mention for mention in head.within() if "group" in mention.marks]
        is_all = "every" in head.marks  # "all but the blue cup"
        denied = [mention for mention, _ in text.exceptions if "denial" in mention.marks or is_all]
        head.marks |= {"several"} if is_all else set()
        # In "next to the chair", said alone, the head is no chair.
        marks = [m for link in loose.links if not mentions and link.word.type != "OF" for m in link.landmarks]
        lenders = [m for m in around if (m not in marks or "several" in m.marks) and not _is_bystander(m)]
        _borrow_noun(head, lenders + groups + denied, [loose, *others, *denied], vocabulary)
    is_changed = bool(others or loose.links)
    if loose.is_described or loose.noun is not ONE or loose.rank:
        fronted, loose.links = loose.links, []
        head.absorb(loose)
        head.links[:0] = fronted
    context = others and [mention for mention in others if not _merge(head, mention, vocabulary)]
    if text.has_standard or (
        text.standards and not all(_compare(head, each, vocabulary) for each in text.standards)
    ):
        unknown.append("than")
    for exception, landmark in text.exceptions:
        _tidy(exception, vocabulary)
        _exclude(head, exception, landmark, context)
    if is_changed:
        _tidy(head, vocabulary)
    for link in head.links:  # "the window on the left facing the windows"
        if link.word.value.relation == "facing" and is_group(link.landmarks[0], head):
            head.links = [other for other in head.links if other is not link]
            sightings.append(Sighting("facing", link.landmarks[0]))
    if not head.is_described:
        head.links += [Link(_REACHED, [place]) for place in _implied_places(head, sightings, vocabulary)]
    is_other = "other" in head.marks and not head.excluded
    if is_other and not head.is_described:  # "leave the red cup, and take the other one"
        head.excluded = tuple([m for m in context if m.is_described and alike(m.noun, head.noun)])
    if is_other and not any(m is not loose and alike(m.noun, head.noun) for m in around):
        head.excluded = (Mention(IT),)  # "the other one"
    if "several" in head.marks and head.before[1:]:
        _share_colors(head)
    if vocabulary.space == "image":
        head = pictured(head, vocabulary, unknown)
    among = 0
    for mention in (*head.within(), *around):
        if mention.count and (mention is head or is_group(mention, head)):
            among = mention.count
            break
    builder = TreeBuilder(head, context[-1] if context else seen[0] if seen else None, vocabulary, unknown)
    view = builder.view(sightings) if sightings else None
    destination = None
    if text.destination:
        for landmark in text.destination.landmarks:
            _tidy(landmark, vocabulary)
        earlier = [mention for mention in context if mention in text.before_destination]
        if text.destination.is_of_it:  # "open the drawer and put the pen in it"
            text.destination.landmarks = [earlier[-1] if earlier else Mention(IT)]
        goal = text.destination.landmarks[0]
        # In "open the left drawer and put the pen in the drawer", it is that drawer.
        same = [each for each in earlier if each is not goal and _is_same(each, goal, vocabulary)]
        for mention in same:
            goal.absorb(mention.copy(compound=()))
        destination = builder.destination(text.destination)
        context = [mention for mention in context if mention is not goal and mention not in same]
    heads = [builder.head_tree(head, view, among, context)]
    for partner in partners:
        heads.append(builder.head_tree(partner, view, partner.count, []))
    return tuple(heads), destination, verb


def _implied_places(head: Mention, sightings: list[Sighting], vocabulary: Vocabulary) -> list[Mention]:
    """The desk of "go to the desk and pick up the book", and of "the desk lamp" where there are only lamps."""
    holder, _, rest = head.noun.word.partition(" ")
    is_compound = bool(rest) and head.noun.kind == "class" and not vocabulary.has(head.noun)
    if is_compound and vocabulary.has(Noun(holder)) and vocabulary.has(Noun(rest)):
        return [Mention(Noun(holder))]
    walks = [each.landmark for each in sightings if each.wording.startswith(("go ", "walk "))]
    return [landmark for landmark in walks if landmark and "after choose" in head.marks]


def _choose_between(head: Mention, loose: Mention) -> None:
    """Give "the one" its alternatives in "between the plant and the sofa, take the closer one"."""
    is_list = all(link.word.type in ("OF", "BETWEEN") and not link.word.value.negated for link in loose.links)
    listed = [landmark for link in loose.links for landmark in link.landmarks]
    if is_list and listed[1:] and all("several" not in each.marks for each in listed):
        head.absorb(alternatives(listed))
        loose.links = []


def _compare(head: Mention, standard: Mention, vocabulary: Vocabulary) -> bool:
    """Read "larger than" as "largest" where they agree: against all the others, or one of two. False elsewhere."""
    if not (standard.noun is ONE or alike(standard.noun, head.noun)) or "indefinite" in standard.marks:
        return False
    if not standard.is_described:
        return not standard.marks.isdisjoint(("other", "several"))
    if vocabulary.count(head.noun) != 2:
        return False
    # As an alternative of its own, the comparison still counts the object that is excluded.
    plain = Mention().copy(before=head.before, after=head.after, links=head.links)
    head.before, head.after, head.links = [], [], []
    head.either, head.excluded = (*head.either, (plain,)), (*head.excluded, standard)
    return True


def _is_same(earlier: Mention, later: Mention, vocabulary: Vocabulary) -> bool:
    """Whether a later mention only repeats the noun of an earlier one, or of the whole that it is part of."""
    nouns = (earlier.noun, *earlier.compound[-1:] * is_part(earlier.noun, vocabulary))
    return not later.before and "other" not in later.marks and any(alike(each, later.noun) for each in nouns)


def _head(mentions: list[Mention], vocabulary: Vocabulary) -> tuple[Mention, list[Mention], list[Mention]]:
    """The head, the other mentions, and those that "and" makes heads too: "the cup and the bowl"."""
    if len(mentions) < 2:
        return mentions[0] if mentions else Mention(), [], []
    head = max(mentions, key=lambda mention: _claim(mention, vocabulary))
    at = mentions.index(head)
    if "which" in head.marks and (
        at > 1 or (at and mentions[0].either)
    ):  # "the apple and the orange, which one is closer?"
        head.absorb(alternatives(mentions[:at]))
        return head, mentions[at + 1 :], []
    first = last = at
    while last + 1 < len(mentions) and _is_listed(mentions, last + 1, vocabulary):
        last += 1
    while first and _is_listed(mentions, first, vocabulary):
        first -= 1
    if first == last or mentions[first].marks & {"after there", "after where", "after when"}:
        return head, mentions[:at] + mentions[at + 1 :], []
    listed = mentions[first : last + 1]
    nouns = [mention.noun for mention in listed if mention.noun is not ONE]
    for mention in listed:  # "the red and the blue cup"
        mention.noun = nouns[0] if mention.noun is ONE and nouns else mention.noun
    return listed[0], mentions[:first] + mentions[last + 1 :], listed[1:]


def _is_listed(mentions: list[Mention], at: int, vocabulary: Vocabulary) -> bool:
    """Whether a mention is joined to the one before it in a list of things meant."""
    mention, before = mentions[at], mentions[at - 1]
    goes_on = "after pause" in mention.marks and at + 1 < len(mentions) and not before.links
    if not ("after and" in mention.marks or (goes_on and _is_listed(mentions, at + 1, vocabulary))):
        return False
    if mention.marks & {"subject", "unknown"} or "subject" in before.marks:
        return False
    if vocabulary.space == "image" and not vocabulary.count(mention.noun):  # "man in a shirt and gray pants"
        return False
    is_thing = all(
        m.marks & {"definite", "indefinite", "several"} or vocabulary.count(m.noun) for m in (mention, before)
    )
    return is_thing and not any(link.is_of_it for link in mention.links)


def _exclude(head: Mention, exception: Mention, landmark: Mention | None, context: list[Mention]) -> None:
    """Say of the head, or of the landmark before it, that it is not what an exception describes."""
    is_same = exception.noun is ONE or "unknown" in exception.marks or alike(exception.noun, head.noun)
    if landmark and not landmark.is_anaphor and "denial" not in exception.marks:
        is_open = landmark.marks & {"any", "every"} and not head.marks & {"any", "every"}
        if (is_open and exception.noun is ONE) or (alike(exception.noun, landmark.noun) and not is_same):
            landmark.excluded += (exception,)
            return
    said = exception.before + exception.after
    has_own_noun = exception.noun.kind == "class" and "unknown" not in exception.marks
    is_another = not is_same or (has_own_noun and concept(exception.noun.word) not in kinds(head.noun.word))
    if "denial" not in exception.marks and not is_another and any(map(_is_ranking, said + exception.links)):
        # In "every blue cup but the leftmost", it is the leftmost of the blue ones.
        exception.before += [word for word in head.before if not _is_ranking(word)]
        exception.after += [word for word in head.after if not _is_ranking(word)]
        exception.links += [link for link in head.links if not _is_ranking(link)]
    if "denial" not in exception.marks or exception.noun.kind in ("name", "id", "pronoun"):
        head.excluded += (exception,)
    elif not is_another and len(said) + len(exception.links) == 1 and not exception.rank:
        # "Not the one by the door" is "not by the door".
        head.after += [word.altered(negated=not word.value.negated) for word in said]
        head.links += [
            Link(link.word.altered(negated=not link.word.value.negated), link.landmarks)
            for link in exception.links
        ]
    elif not _turn_to(head, exception, denied=True):
        if exception.noun is ONE and not exception.is_described and not exception.rank:  # "not that one"
            head.excluded += (Mention(IT),)
        elif is_another or exception.is_described or not (head.is_described or "noun" in head.marks):
            head.excluded += (exception,)


def _is_ranking(said: Word | Link) -> bool:
    if isinstance(said, Link):
        return bool(RELATIONS[said.word.value.relation].sign)
    return bool(said.value.kind == "comparison")


def _share_colors(head: Mention) -> None:
    """Read "the red and blue cups" as the cups that are red or blue."""
    colors = [word for word in head.before if word.value.kind == "color" and not word.value.negated]
    if len(colors) > 1:
        head.before = [word for word in head.before if word not in colors]
        head.either += (tuple(Mention().copy(before=[color]) for color in colors),)


def _tidy(mention: Mention, vocabulary: Vocabulary) -> None:
    """Fold "the larger of the tables", and give back to a mention what cannot be about its landmark."""
    pending, mention.links = mention.links, []
    for link in pending:
        for landmark in link.landmarks:
            if landmark.links:
                _forget_side(landmark, vocabulary)
                _tidy(landmark, vocabulary)
            if landmark.before[1:] and ("several" in landmark.marks or link.word.type != "WITH"):
                _share_colors(landmark)
        landmark, word = link.landmarks[-1], link.word
        if word.type == "OF" and is_part(mention.noun, vocabulary) and vocabulary.count(landmark.noun):
            mention.compound += (landmark.noun,)  # "the lid of the laptop" is "the laptop lid"
            mention.absorb(landmark)
        elif (word.type == "OF" and _is_partitive(mention, landmark, word)) or _is_among(mention, link):
            if landmark.noun.kind != "pronoun":
                mention.absorb(_as_group(landmark))
                mention.marks |= {"partitive"} | landmark.marks & {"this"}
        elif _is_end_of_group(mention, link):
            end = Modifier("comparison", without_landmark(word) or "", cue=word.value.relation, role="loose")
            mention.after.append(Word("AFTER", end))
            mention.absorb(_as_group(landmark))
            mention.marks.add("partitive")
        elif _is_side_by(link):
            whole = landmark.links.pop(0).landmarks[0]
            between = Phrase("between", (), negated=word.value.negated, cue="side", role="loose")
            mention.links.append(Link(Word("BETWEEN", between), [whole, landmark]))
        elif landmark.noun is IT and mention.links and _awaits_it(mention.links[-1]):
            mention.links[-1].landmarks[0].links.append(link)  # "with a lamp and a book on it"
        elif landmark.noun is ONE and _is_spot(link):
            is_top = word.type == "WITH" and landmark.before[1:] and landmark.before[-1].text == "top"
            said = landmark.before[:-1] if is_top else landmark.before  # "with a round top"
            mention.after += [_as_place(each, word) for each in said] + landmark.after
            mention.links += landmark.links
        else:
            if "several" in landmark.marks and without_landmark(word) == "middle":
                landmark.marks.add("group")
            mention.links.append(link)
            if landmark.links or landmark.after:
                _give_back(mention, link, vocabulary)


def _forget_side(landmark: Mention, vocabulary: Vocabulary) -> None:
    """Read the landmark "the back of the couch" as the couch, and not as the backmost one."""
    inner = landmark.links[0]
    whole = inner.landmarks[0]
    is_side = landmark.noun is ONE and "noun" not in landmark.marks and inner.word.type == "OF"
    if is_side and "several" not in whole.marks and vocabulary.count(whole.noun):
        landmark.before = [word for word in landmark.before if word.value.kind == "color"]


def _is_among(mention: Mention, link: Link) -> bool:
    """Whether a phrase only names a mention's fellows: "the bottom box in the stack of three boxes"."""
    said, group = link.word.value, link.landmarks[0]
    is_inside = said.cue == "in" or (said.relation == "inside" and not said.cue and link.word.text == "in")
    return is_inside and not said.negated and "other" not in group.marks and is_group(group, mention)


def _is_end_of_group(mention: Mention, link: Link) -> bool:
    """Whether it is like "the top left of the cabinets", which is one of them."""
    is_bare = mention.noun is ONE and "noun" not in mention.marks and "definite" in mention.marks
    return is_bare and link.word.text in ("left of", "right of") and "several" in link.landmarks[0].marks


def _is_side_by(link: Link) -> bool:
    """Whether a landmark only names a side of another: "on the window side of the table"."""
    landmark = link.landmarks[0]
    is_side = bool(landmark.links) and landmark.links[0].word.text == "side of"
    return is_side and "noun" in landmark.marks and link.word.value.relation in ("on", "at")


def _awaits_it(link: Link) -> bool:
    return link.word.type == "WITH" and not any(inner.is_of_it for inner in link.landmarks[0].links)


def _give_back(mention: Mention, link: Link, vocabulary: Vocabulary) -> None:
    landmark = link.landmarks[-1]
    if link.word.type == "WITH":  # "the desk with a lamp on it near the door"
        for at, inner in enumerate(landmark.links):
            if inner.is_of_it:
                mention.links += landmark.links[at + 1 :]
                del landmark.links[at + 1 :]
                break
    elif (
        vocabulary.count(landmark.noun) == 1
    ):  # in "by the door that is not on the desk", only one door is here
        denials = [inner for inner in landmark.links if inner.is_bound and inner.word.value.negated]
        denials = [inner for inner in denials if inner.word.type == "RELATION"]
        mention.links += [Link(inner.word, inner.landmarks) for inner in denials]
        landmark.links = [inner for inner in landmark.links if inner not in denials]
    if landmark.noun.kind == "class" and (is_shell(landmark.noun) or not vocabulary.count(landmark.noun)):
        kept = [inner for inner in landmark.links if inner.word.type in ("WITH", "OF") or inner.is_of_it]
        given = [inner for inner in landmark.links if inner not in kept]
        if not is_shell(landmark.noun) and link.word.value.relation not in ("on", "inside"):
            # In "near the toy on the floor", with no toy here, it is the toy that is on the floor.
            given = [Link(inner.word.altered(role="loose"), inner.landmarks) for inner in given]
            landmark.after = [word.altered(role="loose") for word in landmark.after]
        mention.links += given
        mention.after += landmark.after
        landmark.links, landmark.after = kept, []


def _is_partitive(part: Mention, whole: Mention, word: Word) -> bool:
    if "unknown" in part.marks and "source" not in word.flags:
        return True
    return part.noun is ONE or whole.noun is ONE or alike(part.noun, whole.noun)


def _is_spot(link: Link) -> bool:
    """Whether a landmark is only adjectives: "in the back left corner", "with a round top", "in red"."""
    landmark, word = link.landmarks[0], link.word
    if word.value.negated or landmark.marks & {"noun", "other", "several"}:
        return False
    if word.value.relation == "wearing":
        return True
    if "placing" not in word.flags:  # "closest to your right"
        is_bare = bool(landmark.before) and not landmark.rank and word.value.rank == 1
        return is_bare and word.value.relation in _SPOTTED and all(map(is_direction, landmark.before))
    if "indefinite" in landmark.marks and any(inner.is_of_it for inner in landmark.links):
        return False  # "with a yellow behind it"
    is_worn = word.value.relation == "inside" and not landmark.marks
    return word.type == "WITH" or is_worn or all(each.value.kind != "color" for each in landmark.before)


def _as_place(word: Word, relation: Word) -> Word:
    if relation.value.relation == "farthest from" and not relation.text.endswith(" to"):
        opposite = word_lists()["other_ends"].get(word.value.name)
        word = word.altered(name=opposite[0], cue="from") if opposite else word.altered(negated=True)
    if word.value.kind != "comparison":
        return word
    return word.altered(cue=f"at the {word.value.cue or word.text}", role="loose", comparative=False)


def _as_group(mention: Mention) -> Mention:
    """Mark its positions as the group's, not the head's: "the middle one of the three on the left"."""
    if "several" in mention.marks and "partitive" not in mention.marks:
        mention.after = [
            word.altered(cue="group", role="group") if word.value.kind == "comparison" else word
            for word in mention.after
        ]
    return mention


def _pointed_at(mention: Mention, vocabulary: Vocabulary, earlier: Sequence[Mention] = ()) -> list[Mention]:
    """Take "this chair" out of "a table is behind this chair", and leave "it".

    In "the desk by the door, the monitor on this desk", the desk is `earlier` and only helps to find the monitor.
    """
    found = []
    is_named = mention.noun is not ONE or {"object", "indefinite"} <= mention.marks
    if is_named and mention.marks.isdisjoint(("this", "correct", "after choose")):
        for link in [link for inner in mention.within() for link in inner.links]:
            landmark = link.landmarks[0]
            marks = landmark.marks
            if not ("this" in marks or "correct" in marks) or "several" in marks:
                continue
            is_known = any(each.noun == landmark.noun and "definite" in each.marks for each in earlier)
            if is_known and "definite" in mention.marks:
                mention.marks.add("correct")
            elif vocabulary.count(landmark.noun) and not is_shell(landmark.noun):
                link.landmarks[0] = Mention(GAP)
                found.append(landmark)
    return found


def _pointed_at_first(subject: Mention, fronted: Mention, vocabulary: Vocabulary) -> list[Mention]:
    """The same for "behind this chair is a table", whose phrase then goes to its subject."""
    found = _pointed_at(subject.copy(links=fronted.links), vocabulary)
    if found:
        subject.links, fronted.links = fronted.links, []
    return found


def _claim(mention: Mention, vocabulary: Vocabulary) -> float:
    """How strongly a text presents a mention as the object meant. Of equals, the first is the head."""
    marks, count = mention.marks, vocabulary.count(mention.noun)
    if vocabulary.space == "image" and "which" not in marks:  # captions start with what they are about
        return bool(count) - 2 * ("after there" in marks) + 0.5 * (mention.noun is ONE and "subject" in marks)
    resumes = "after pause" in marks and "definite" in marks and mention.is_described
    is_a_group = "several" in marks and "partitive" not in marks
    needs_no_description = count == 1 or (mention.noun.kind == "class" and not count)
    claimed = sum([CLAIMS.get(mark, 0) for mark in marks])
    if "after " in marks and any(link.landmarks[0].noun is GAP for link in mention.links):
        claimed += RELATIVE_CLAUSE
    if {"other", "definite"} <= marks and not (mention.is_described or "subject" in marks):
        claimed += THE_OTHER
    return claimed + 0.5 * resumes - 1.5 * is_a_group - 2 * needs_no_description


def _borrow_noun(
    head: Mention, context: list[Mention], subjects: list[Mention], vocabulary: Vocabulary
) -> None:
    """Give "the one" the noun that the rest of the text is about: a subject's, or a group's."""

    def claim(mention: Mention) -> float:
        count = min(vocabulary.count(mention.noun), 2)
        return (
            1.5 * count
            + 2 * ("several" in mention.marks)
            + 2.5 * (mention in subjects)
            - 3 * is_shell(mention.noun)
        )

    known = [m for m in context if "unknown" not in m.marks or (head.noun is ONE and "definite" in m.marks)]
    best = max((m for m in known if m.noun.kind not in ("something", "pronoun")), key=claim, default=None)
    if best and claim(best) > 2:
        head.noun = best.noun
        head.marks.discard("unknown")


def _merge(head: Mention, mention: Mention, vocabulary: Vocabulary) -> bool:
    """Add to the head what another mention says of it. False if that is only about some other object."""
    same = mention.noun is ONE or "unknown" in mention.marks or alike(mention.noun, head.noun)
    ours, theirs = (
        {w.value.name for w in each.before if w.value.kind == "color"} for each in (head, mention)
    )
    is_rival = (
        _is_bystander(mention)
        or "other" in mention.marks
        or ("other" in head.marks and "several" not in mention.marks)
    )
    if same and not is_rival and not (ours and theirs and ours.isdisjoint(theirs)):
        if vocabulary.count(mention.noun) and not vocabulary.count(head.noun) and mention.noun is not ONE:
            head.noun = mention.noun
        if "several" in mention.marks and "several" not in head.marks:
            head.marks.add("partitive")
        head.absorb(_as_group(mention))
        return True
    if "after where" in mention.marks and not (mention.links or head.links):  # "the desk where the lamp is"
        head.links.append(Link(_REACHED, [mention]))
        return True
    return _turn_to(head, mention, denied=False)


def _is_bystander(mention: Mention) -> bool:
    """Whether it is placed by the head, and so is something else: "there is a stool behind it"."""
    return "indefinite" in mention.marks and any(link.landmarks[0].noun is IT for link in mention.links)


def _turn_to(head: Mention, mention: Mention, denied: bool) -> bool:
    """Say of the head what a mention says of "it": "there is a lamp on it". False if it says nothing."""
    for link in mention.links:
        if link.is_of_it and link.word.value.relation != "between":
            mention.links.remove(link)
            head.links.append(Link(converse(link.word, link.word.value.negated or denied), [mention]))
            return True
    return False
