"""Which colour words fit each object, from the ranges in `grammar/colors.toml`."""

import cmath
import colorsys
import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from spatial_gen.arrays import Bools, Floats, Levels, Points
from spatial_gen.resources import toml
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN

_WORDS = toml("colors.toml")
BASIC = tuple(_WORDS["basic"])
_RANGES = np.array([[entry[row] for entry in _WORDS["basic"].values()] for row in ("clear", "holds")])
_TYPICAL = {name: entry["typical"] for name, entry in _WORDS["basic"].items()} | _WORDS["shades"]
NAMES = tuple(_TYPICAL)  # the basic ones, then the shades
_HEX = re.compile(r"#[0-9a-f]{6}")

SAME_SHADE = 0.25  # distance in the colour cone within which a colour might go by a shade's name
OTHER_COLOR = 0.6  # the same, beyond which nobody takes one sure colour for another
GRAYISH = 0.2  # the saturation below which a colour has no hue to mistake
VIVID = 0.5  # saturation times value, from which no lighting explains a measured colour away
_FIRST, _LAST, *_BOUNDS = np.moveaxis(_RANGES, 2, 0)[..., None]
_BREADTH = np.where(_LAST > _FIRST, _LAST - _FIRST, _LAST - _FIRST + 360)


def spelling(color: str) -> str:
    """One spelling for each colour word."""
    return " ".join(_WORDS["spellings"].get(word, word) for word in color.lower().split())


@lru_cache(maxsize=1024)
def _hsv(color: str) -> tuple[float, float, float]:
    """Of a measured colour or a known word, in which the last word decides ("dark blue"). Otherwise -1."""
    code = color if _HEX.fullmatch(color) else _TYPICAL.get(color.rpartition(" ")[2])
    if code is None:
        return 0.0, -1.0, -1.0
    hue, saturation, value = colorsys.rgb_to_hsv(*bytes.fromhex(code[1:]))
    return hue * 360, saturation, value / 255


class Palette:
    """The colours of some objects, each a word, "#rrggbb" or None."""

    def __init__(self, colors: Sequence[str | None]) -> None:
        self.given = [color.strip().lower() if color else "" for color in colors]
        self.words = ["" if color.startswith("#") else spelling(color) for color in self.given]
        hsv = [_hsv(word or color) for word, color in zip(self.words, self.given, strict=True)]
        self.hue, saturation, value = np.array(hsv).reshape(-1, 3).T
        self.known: Bools = value >= 0
        self.measured: Bools = self.known & np.array([not word for word in self.words], dtype=bool)
        self.saturation: Floats = np.maximum(saturation, 0)
        self.value: Floats = np.where(self.known, value, 0.5)
        self.tint: Points = self.saturation * np.sqrt(self.value) * np.exp(1j * np.radians(self.hue))
        self.lightness: Floats = self.value * (1 - self.saturation / 2)

    @cached_property
    def _basic(self) -> Bools:
        """(2, basic names, objects)."""
        pale, deep, dark, bright = _BOUNDS
        turned = self.hue - _FIRST
        fits = turned + 360 * (turned < 0) <= _BREADTH
        fits &= (pale <= self.saturation) & (self.saturation <= deep) & (dark <= self.value)
        fits &= (self.value <= bright) & self.known
        if any(self.words):  # a scene's own basic word settles the matter
            heads = np.array([word.rpartition(" ")[2] for word in self.words])
            named = np.array(BASIC)[:, None] == heads
            fits = np.where(named.any(axis=0), named, fits)
        return np.asarray(fits)

    @cached_property
    def names(self) -> list[str]:
        """What a speaker calls each colour: its own word, its clear basic name, or nothing."""
        clear = self._basic[0]
        basic = np.where(clear.any(axis=0), clear.argmax(axis=0), -1).tolist()
        return [
            given if word else BASIC[index] if index >= 0 else ""
            for given, word, index in zip(self.given, self.words, basic, strict=True)
        ]

    def unlikeness(self, word: str) -> Floats:
        """How far each colour is from the word's typical one; 0.5 where either is unknown."""
        tint, value = typical(word)
        return np.where(self.known & (value >= 0), np.hypot(abs(self.tint - tint), self.value - value), 0.5)

    def signed_unlikeness(self, word: str) -> Floats:
        """The same, and negative where the colour is not measured."""
        return np.where(self.measured, 1, -1) * (self.unlikeness(word) + 1e-9)

    def levels(self, word: str) -> Levels:
        """How true it is that each has that colour. One with no colour might have any."""
        word = spelling(word)
        if word in BASIC:
            clear, holds = self._basic[:, BASIC.index(word)]
        else:
            clear, head = np.array([own == word for own in self.words], dtype=bool), word.rpartition(" ")[2]
            holds = self.unlikeness(word) < SAME_SHADE
            if head in BASIC:  # "dark blue" might be said of any blue that the scene does not qualify
                holds = self._basic[1, BASIC.index(head)] & [own in ("", head) for own in self.words]
        levels = self._otherwise.copy()
        if self._sure.any():  # people call blue "purple", but nobody calls gray "green"
            other_kind = (self.saturation < GRAYISH) != (_hsv(word)[1] < GRAYISH)
            levels[self._sure & (other_kind | (self.unlikeness(word) >= OTHER_COLOR))] = FALSE
        levels[holds], levels[clear] = HOLDS, CLEAR
        return levels

    @cached_property
    def _otherwise(self) -> Levels:
        return np.array([DOUBTFUL if color else UNKNOWN for color in self.given], dtype=np.uint8)

    @cached_property
    def _sure(self) -> Bools:
        """Named, or measured and too pure to be a trick of the light."""
        pure = (self.saturation * self.value >= VIVID) | (abs(self.value - 0.5) > 0.46)
        return self.known & (pure | ~self.measured)


@lru_cache(maxsize=1024)
def typical(word: str) -> tuple[complex, float]:
    """The tint and the value that a colour word brings to mind. The value is negative if none does."""
    hue, saturation, value = _hsv(spelling(word))
    return cmath.rect(saturation * max(value, 0) ** 0.5, math.radians(hue)), value
