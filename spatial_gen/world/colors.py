"""Which colour words fit each object, from the ranges in `grammar/colors.toml`."""

import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Records, record_type
from spatial_gen.compiled import kernel
from spatial_gen.resources import toml
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN

_WORDS = toml("colors.toml")
BASIC = tuple(_WORDS["basic"])
_BASIC_COLUMN = np.array(BASIC)[:, None]
_RANGES = np.array(
    [[tuple(entry[row]) for entry in _WORDS["basic"].values()] for row in ("clear", "holds")],
    record_type(f8="first last pale deep dark bright"),
)
_CODES = {name: entry["typical"] for name, entry in _WORDS["basic"].items()} | _WORDS["shades"]
_TYPICAL = {name: int(code[1:], 16) for name, code in _CODES.items()}
NAMES = tuple(_TYPICAL)  # the basic ones, then the shades
_HEX = re.compile(r"#[0-9a-f]{6}").fullmatch

SAME_SHADE = 0.25  # distance in the colour cone within which a colour might go by a shade's name
OTHER_COLOR = 0.6  # the same, beyond which nobody takes one sure colour for another
GRAYISH = 0.2  # the saturation below which a colour has no hue to mistake
VIVID = 0.5  # saturation times value, from which no lighting explains a measured colour away

# A colour is `known` if it has a hue, `measured` if that does not come from a word, and `sure` if it does or is too
# pure to be a trick of the light. `lightness` is NaN unless it is known, and negative unless it is measured.
# `basic` is the place in `BASIC` of its clear name, or -1.
_COLOR = record_type(c16="tint", f8="hue saturation value lightness", i8="basic", b1="known measured sure")


@lru_cache(maxsize=1024)
def spelling(color: str) -> str:
    """One spelling for each colour word."""
    return " ".join(_WORDS["spellings"].get(word, word) for word in color.lower().split())


class Palette:
    """The colours of some objects, each a word, "#rrggbb" or None. `colors` has a record for each."""

    def __init__(self, colors: Sequence[str | None]) -> None:
        self.given = [color.strip().lower() if color else "" for color in colors]
        self.words = [spelling(color) if color and color[0] != "#" else "" for color in self.given]
        # Of a word, the last part decides: "dark blue" is blue.
        codes = [
            _TYPICAL.get(word.rpartition(" ")[2], -1) if word else int(color[1:], 16) if _HEX(color) else -1
            for color, word in zip(self.given, self.words, strict=True)
        ]
        self._compared: dict[str, tuple[Floats, Levels]] = {}
        self.colors: Records = np.zeros(len(codes), _COLOR)
        self._basic: Bools = np.empty((2, len(BASIC), len(codes)), bool)  # clearly, then arguably
        _measure(
            np.array(codes, np.int64),
            np.array([*map(bool, self.words)], bool),
            _RANGES,
            self.colors,
            self._basic,
        )
        if any(self.words):  # a scene's own basic word settles the matter
            named = np.array([word.rpartition(" ")[2] for word in self.words]) == _BASIC_COLUMN
            self._basic = np.where(named.any(axis=0), named, self._basic)

    @cached_property
    def names(self) -> list[str]:
        """What a speaker calls each colour: its own word, its clear basic name, or nothing."""
        return [
            given if word else BASIC[basic] if basic >= 0 else ""
            for given, word, basic in zip(self.given, self.words, self.colors["basic"].tolist(), strict=True)
        ]

    def compared(self, word: str) -> tuple[Floats, Levels]:
        """How far each colour is from the word's typical one, and its level if it does not have that name.

        The distance is 0.5 where either is unknown, and is negative where the colour is not measured.
        """
        if word not in self._compared:
            self._compared[word] = np.empty(len(self.given)), self._otherwise.copy()
            _compare(self.colors, _typical(word), *self._compared[word])
        return self._compared[word]

    def levels(self, word: str) -> Levels:
        """How true it is that each has that colour. One with no colour might have any."""
        word = spelling(word)
        if word in BASIC:
            clear, holds = self._basic[0, BASIC.index(word)], self._basic[1, BASIC.index(word)]
        else:
            clear, head = np.array([own == word for own in self.words], dtype=bool), word.rpartition(" ")[2]
            holds = abs(self.compared(word)[0]) < SAME_SHADE
            if head in BASIC:  # "dark blue" might be said of any blue that the scene does not qualify
                unqualified = np.array([own in ("", head) for own in self.words], dtype=bool)
                holds = self._basic[1, BASIC.index(head)] & unqualified
        levels = self.compared(word)[1].copy()
        levels[holds], levels[clear] = HOLDS, CLEAR
        return levels

    @cached_property
    def _otherwise(self) -> Levels:
        return np.array([DOUBTFUL if color else UNKNOWN for color in self.given], dtype=np.uint8)


@kernel
def _measure(codes: Ints, worded: Bools, ranges: Records, colors: Records, fits: Bools) -> None:
    """Fill in a record and a column of `fits` for each colour, which is 0xrrggbb or -1."""
    for number in range(len(codes)):
        own, code = colors[number], codes[number]
        own.known, own.value, own.basic = code >= 0, 0.5, -1
        if own.known:
            red, green, blue = code >> 16, code >> 8 & 255, code & 255
            most, least = max(red, max(green, blue)), min(red, min(green, blue))
            own.value = most / 255
            if most > least:
                span = most - least
                r, g, b = (most - red) / span, (most - green) / span, (most - blue) / span
                turn = (b - g if red == most else 2 + r - b if green == most else 4 + g - r) / 6
                own.hue, own.saturation = 360 * (turn + 1 if turn < 0 else turn), span / most
        hue, saturation, value = own.hue, own.saturation, own.value
        chroma, angle = saturation * math.sqrt(value), math.radians(hue)
        own.tint = complex(chroma * math.cos(angle), chroma * math.sin(angle))
        own.measured = own.known and not worded[number]
        own.lightness = (
            value * (1 - saturation / 2) * (1.0 if own.measured else -1.0 if own.known else math.nan)
        )
        own.sure = own.known and (worded[number] or saturation * value >= VIVID or abs(value - 0.5) > 0.46)
        for name in range(fits.shape[1]):
            for loosely in range(2):
                bounds = ranges[loosely, name]
                turned = hue - bounds.first + (360 if hue < bounds.first else 0)
                fits[loosely, name, number] = (
                    own.known
                    and bounds.pale <= saturation <= bounds.deep
                    and bounds.dark <= value <= bounds.bright
                    and turned <= bounds.last - bounds.first + (0 if bounds.last > bounds.first else 360)
                )
            if fits[0, name, number] and own.basic < 0:
                own.basic = name


@kernel
def _compare(colors: Records, typicals: Records, unlikeness: Floats, levels: Levels) -> None:
    """See `Palette.compared`. People call blue "purple", but nobody calls gray "green"."""
    typical = typicals[0]
    for number in range(len(colors)):
        own, apart = colors[number], 0.5
        if own.known and typical.known:
            tint, value = own.tint - typical.tint, own.value - typical.value
            apart = math.sqrt(tint.real * tint.real + tint.imag * tint.imag + value * value)
        unlikeness[number] = (apart + 1e-9) * (1 if own.measured else -1)
        if own.sure and (
            apart >= OTHER_COLOR or (own.saturation < GRAYISH) != (typical.saturation < GRAYISH)
        ):
            levels[number] = FALSE


@lru_cache(maxsize=1024)
def _typical(word: str) -> Records:
    """The record of the colour that a word brings to mind."""
    return Palette([word]).colors
