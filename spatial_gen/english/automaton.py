"""The LALR automaton that lark makes of a grammar, and the loop that runs it over words.

Lark's own loop takes twice as long, and needs lark imported. Here it is imported only when the grammar is new.
"""

from sys import intern
from typing import Any

from spatial_gen.english.words import Word
from spatial_gen.resources import prepared

_END = Word("$END")


class Automaton:
    """A grammar of `grammar/`, with a method of `builder` for each rule or name that follows an arrow.

    The name "first" needs no method if its rule has one child.
    """

    def __init__(self, grammar: str, builder: object) -> None:
        start, table = prepared(grammar, _table)
        # A state maps a terminal or a rule to the next state, or to the reduction that must come before.
        states: dict[int, dict[str, Any]] = {number: {} for number in table}
        for number, (shifts, reductions) in table.items():
            states[number] |= {symbol: states[then] for symbol, then in shifts.items()}
            for (rule, size, name), terminals in reductions.items():
                build = None if (name, size) == ("first", 1) else getattr(builder, name)
                states[number] |= dict.fromkeys(terminals, (rule, size, build))
        self._start = states[start]

    def run(self, words: list[Word]) -> tuple[Any, list[Word]]:
        """What is built of the words, and those that had no place. None and all of them, if they stop short."""
        states, strays = [self._start], []
        values: list[Any] = []
        for word in (*words, _END):
            while isinstance(move := states[-1].get(word.type), tuple):
                rule, size, build = move
                if size == 1:
                    states[-1] = states[-2][rule]
                    if build:
                        values[-1] = build([values[-1]])
                else:
                    at = len(values) - size
                    values[at:] = (build(values[at:]),)
                    states[at + 1 :] = (states[at][rule],)
            if move is not None:
                states.append(move)
                values.append(word)
            elif word is not _END:
                strays.append(word)
        return (values[0], strays) if len(values) == 1 else (None, strays + words)


def _table(grammar: str) -> tuple[int, dict[int, Any]]:
    """The first state, and for each state its shifts by symbol and the terminals that call for each reduction."""
    from lark import Lark

    tables: Any = Lark(grammar, parser="lalr", lexer="basic").parse_interactive("").parser_state.parse_conf
    table: dict[int, Any] = {number: ({}, {}) for number in tables.states}
    for number, (shifts, reductions) in table.items():
        for symbol, (_, then) in tables.states[number].items():
            if isinstance(then, int):
                shifts[intern(str(symbol))] = then
            else:
                rule = intern(str(then.origin.name))
                reduction = rule, len(then.expansion), str(then.alias or rule)
                reductions.setdefault(reduction, []).append(intern(str(symbol)))
    return tables.start_state, table
