"""The drawing. ElementTree writes it, so that whatever a scene or a description says stays text."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely

from spatial_gen.arrays import Points
from spatial_gen.drawing.labels import FONT, HEIGHT, PADDING, Label, width_of
from spatial_gen.drawing.marks import Mark, Role
from spatial_gen.drawing.perspective import Camera
from spatial_gen.drawing.plan import MARGIN, Panel, Shapes, front_of, is_ground, is_shell, round_length
from spatial_gen.drawing.sheet import PERSON, RING, Sheet, Sign, is_unplaced, ring_centre
from spatial_gen.drawing.wording import details, ems, shortened, wrapped
from spatial_gen.world.colors import Palette
from spatial_gen.world.scene import Scene

STYLE = Path(__file__).with_name("drawing.css")

NARROWEST = 620  # pixels: what the caption and the footer need
INDENT = 20
HEADLINE = 20  # the description's font size
LINE = 22  # the height of a row of the key, a panel's title or the footer
RULE = 100  # the most that the scale bar takes
MOST_ROWS = 16  # in the key; a larger set is all marked, and the rest are counted
SHORT_VERDICT = 24  # ems: one that is no longer shares its line with the heading of the bars
BAR = 160  # the length of probability 1

# Pale fills that tell one class from the next where a scene gives no colours. They carry no meaning.
TINTS = ("#b9cfe0", "#e3d3ae", "#b8d6c6", "#d9c2d4", "#cfcfcf", "#e5c3b0", "#c6c8e6", "#d3dcb0")
PALE = 0.25  # the share of white in a fill, so that outlines still show in a stack of dark things
NO_COLOR = "#e4e7ea"


@dataclass(frozen=True)
class Caption:
    """What stands above the scene: a text, the verdict on it, and a row for each mark."""

    text: str
    verdict: str
    marks: Sequence[Mark]
    names: Sequence[str]
    heading: float | None


def svg_of(sheet: Sheet, caption: Caption | None = None, ids: bool = True) -> str:
    """Without a caption nothing is marked, and nothing in the drawing depends on any target."""
    scene, size = sheet.scene, sheet.frame.size
    kind = f"spatial-gen {scene.space}" + " perspective" * isinstance(sheet.frame, Camera)
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": kind})
    SubElement(root, "style").text = STYLE.read_text("utf-8")
    _add(root, "rect", "paper", width="100%", height="100%")
    columns = min(
        len(sheet.panels), max(1, round(math.sqrt(len(sheet.panels) * 1.6 * size.imag / size.real)))
    )
    width = max(columns * size.real, NARROWEST)
    top = _caption(root, caption, sheet.shown, width) if caption else 0.0
    cell = size + 1j * LINE * any(panel.title for panel in sheet.panels)
    roles = {mark.index: mark.role for mark in caption.marks} if caption else {}
    fills, tips = _fills(scene), details(scene, ids)
    for number, (panel, signs, labels) in enumerate(
        zip(sheet.panels, sheet.signs, sheet.labels, strict=True)
    ):
        row, column = divmod(number, columns)
        left = (width - columns * size.real) / 2 + column * cell.real
        corner = complex(left, top + (row + 1) * cell.imag - size.imag)
        group = _add(root, "g", "panel" + " photo" * bool(sheet.photo), transform=_shift(corner))
        _backdrop(group, sheet, panel)
        _objects(group, sheet, panel, roles, fills, tips)
        marked = {at: label for at, label in labels.items() if panel.members[at] in roles}
        _labels(group, panel, {at: label for at, label in labels.items() if at not in marked}, roles)
        for sign in signs:
            _sign(group, sign)
        _marks(group, panel, roles)
        _labels(group, panel, marked, roles)
    height = top + math.ceil(len(sheet.panels) / columns) * cell.imag + 2 * LINE
    _footer(
        _add(root, "g", "footer", transform=_shift(complex(INDENT, height - LINE))), sheet, caption, width
    )
    across, down = math.ceil(width), math.ceil(height)
    root.attrib |= {"width": str(across), "height": str(down), "viewBox": f"0 0 {across} {down}"}
    return tostring(root, encoding="unicode")


def percent(probability: float | None) -> str:
    """Rounded, but never up to certainty.

    >>> percent(0.996), percent(1), percent(0.5), percent(None)
    ('99%', '100%', '50%', '')
    """
    return (
        ""
        if probability is None
        else f"{probability if probability > 0.9999 else min(probability, 0.99):.0%}"
    )


def _add(parent: Element, tag: str, kind: str = "", text: str | None = None, **attributes: object) -> Element:
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values | ({"class": kind.strip()} if kind.strip() else {}))
    element.text = text
    return element


def _shift(to: complex) -> str:
    return f"translate({to.real:.1f} {to.imag:.1f})"


def _caption(root: Element, caption: Caption, shown: set[int], width: float) -> float:
    """Draw the caption, and return its height."""
    y = INDENT / 2
    for line in wrapped(caption.text, (width - 2 * INDENT) / HEADLINE / 1.15):  # bold is wider
        _add(root, "text", "headline", line, x=INDENT, y=(y := y + 1.3 * HEADLINE))
    for line in wrapped(caption.verdict, (width - 2 * INDENT) / FONT / 1.2):
        _add(root, "text", "note", line, x=INDENT, y=(y := y + LINE))
    if not (marks := caption.marks[:MOST_ROWS]):
        return y + LINE / 2
    names = [
        shortened(name, 30) + " (out of view)" * (mark.index not in shown)
        for mark, name in zip(marks, caption.names, strict=False)
    ]
    short = ems(caption.verdict) <= SHORT_VERDICT
    bars = INDENT + 120 + FONT * 1.2 * max(*map(ems, names), short * ems(caption.verdict) - 6)
    _add(root, "text", "note", "listener's probability", x=bars, y=(y := y + LINE * (not short)))
    for mark, name in zip(marks, names, strict=True):
        row = _add(root, "g", f"key mark {mark.role}", transform=_shift(1j * (y := y + LINE)))
        _add(row, "rect", "outline", x=INDENT, y=-11, width=22, height=13)
        _add(row, "text", "note", mark.title or mark.role, x=INDENT + 32)
        _add(row, "text", "", name, x=INDENT + 110)
        if mark.probability is not None:
            _add(row, "rect", "track", x=bars, y=-9, width=BAR, height=9)
            _add(row, "rect", "bar", x=bars, y=-9, width=BAR * mark.probability, height=9)
            _add(row, "text", "", percent(mark.probability), x=bars + BAR + 8)
    if unlisted := len(caption.marks) - len(marks):
        _add(root, "text", "note", f"and {unlisted:,} more", x=INDENT, y=(y := y + LINE))
    return y + LINE / 2


def _backdrop(group: Element, sheet: Sheet, panel: Panel) -> None:
    frame, extent, photo = sheet.frame, sheet.scene.extent, sheet.photo
    if panel.title or not sheet.whole:
        _add(group, "rect", "border", x=1, y=1, width=frame.size.real - 2, height=frame.size.imag - 2)
        _add(group, "text", "title", shortened(panel.title, int(frame.size.real / FONT)), x=8, y=-5)
    if extent:
        corner, size = frame.pixels(0j), complex(*extent) * frame.scale
        box = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
        window = _add(group, "svg", width=frame.size.real, height=frame.size.imag)  # it clips
        _add(window, "rect", "border", None, **box)
        if photo:
            _add(window, "image", "", None, href=photo.address, preserveAspectRatio="none", **box)
    if panel.grid:
        _add(group, "path", "grid", d="".join(map(_line, panel.grid)))


def _fills(scene: Scene) -> list[str]:
    """Objects wear their own colours. Tints would pass for those, so they serve only where there are none."""
    palette = Palette([thing.color for thing in scene.objects])
    if not any(palette.given):
        tints = {
            label: TINTS[n % len(TINTS)] for n, label in enumerate(sorted({o.label for o in scene.objects}))
        }
        return [tints[thing.label] for thing in scene.objects]
    colors = palette.colors
    rgb = map(colorsys.hsv_to_rgb, colors["hue"] / 360, colors["saturation"], colors["value"])
    codes = (
        "#" + bytes(round(255 * (PALE + (1 - PALE) * channel)) for channel in color).hex() for color in rgb
    )
    return [code if known else NO_COLOR for code, known in zip(codes, colors["known"], strict=True)]


def _objects(
    group: Element, sheet: Sheet, panel: Panel, roles: dict[int, Role], fills: list[str], tips: list[str]
) -> None:
    scene = sheet.scene
    for index, shape, path in zip(panel.members.tolist(), panel.shapes, _paths(panel.shapes), strict=True):
        thing = scene.objects[index]
        kinds = {
            "object": True,
            "ground": is_ground(scene, thing),
            "shell": is_shell(scene, thing),
            "sheer": index in panel.sheer,
            "unplaced": (unplaced := is_unplaced(scene, panel, index)),
            roles.get(index, ""): True,
        }
        element = _add(group, "g", " ".join(kind for kind, holds in kinds.items() if holds), data_i=index)
        _add(element, "title", text=tips[index] + ", floor unknown" * unplaced)
        if sheet.photo:  # a light line on a dark one shows on snow and at night
            _add(element, "path", "casing", d=path)
        _add(element, "path", "shape", d=path, fill=fills[index], color=fills[index])
        for face in panel.faces.get(index, ()):
            _add(element, "path", face.kind, d=_line(face.points) + "Z")
        if thing.front is not None and not panel.faces:
            angle = sheet.frame.angle(thing.front)
            place = f"{_shift(front_of(shape, angle))} rotate({angle:.0f})"
            _add(element, "path", "front", d="M0 -5 6 0 0 5Z", transform=place)


def _marks(group: Element, panel: Panel, roles: dict[int, Role]) -> None:
    """The outlines of the marked objects, over everything else and the target's last."""
    for index, role in reversed(roles.items()):
        if not len(shapes := panel.shapes[panel.members == index]):
            continue
        mark, centre = _add(group, "g", f"mark {role}"), ring_centre(shapes[0].bounds)
        for kind in ("halo", "outline"):
            if centre is None:
                _add(mark, "path", kind, d=_paths(shapes)[0])
            else:
                _add(mark, "circle", kind, cx=centre.real, cy=centre.imag, r=RING)


def _line(points: Points) -> str:
    return "M" + " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points.tolist())


def _paths(shapes: Shapes) -> list[str]:
    parts, owners = shapely.get_parts(shapes, return_index=True)
    rings, of_part = shapely.get_rings(parts, return_index=True)
    xy, of_ring = shapely.get_coordinates(rings, return_index=True)
    points = [f"{x:.1f} {y:.1f}" for x, y in xy.tolist()]
    starts = np.searchsorted(of_ring, np.arange(len(rings) + 1)).tolist()
    paths: list[list[str]] = [[] for _ in shapes]
    for owner, start, end in zip(owners[of_part].tolist(), starts, starts[1:], strict=False):
        paths[owner].append(f"M{' '.join(points[start : end - 1])}Z")
    return ["".join(path) for path in paths]


def _labels(group: Element, panel: Panel, labels: dict[int, Label], roles: dict[int, Role]) -> None:
    leaders = _add(group, "g", aria_hidden="true")  # a layer of their own, so that no line runs over a text
    texts = _add(group, "g", aria_hidden="true")
    for position, label in labels.items():
        index, anchor = int(panel.members[position]), label.anchor
        # A page that is zoomed in shrinks each label towards its anchor.
        shared = {"data_i": index, "style": f"transform-origin:{anchor.real:.0f}px {anchor.imag:.0f}px"}
        if label.tail is not None:
            leader = _add(leaders, "g", f"leader {roles.get(index, '')}", None, **shared)
            ends = {"x1": anchor.real, "y1": anchor.imag, "x2": label.tail.real, "y2": label.tail.imag}
            for kind in ("casing", "line"):
                _add(leader, "line", kind, None, **ends)
            _add(leader, "circle", cx=anchor.real, cy=anchor.imag, r=1.8)
        kind = f"label {'apart ' * (label.tail is not None)}{roles.get(index, '')}"
        _tag(_add(texts, "g", kind, None, **shared), label.text, label.centre)


def _tag(parent: Element, text: str, centre: complex) -> None:
    width = width_of(text)
    left = centre.real - width / 2
    _add(parent, "rect", x=left, y=centre.imag - HEIGHT / 2, width=width, height=HEIGHT, rx=3)
    fit = {"textLength": width - 2 * PADDING, "lengthAdjust": "spacingAndGlyphs"}
    _add(parent, "text", "", text, x=left + PADDING, y=centre.imag + 0.35 * FONT, **fit)


def _sign(group: Element, sign: Sign) -> None:
    at = sign.caption if sign.angle is None else sign.at
    element = _add(group, "g", "sign", style=f"transform-origin:{at.real:.0f}px {at.imag:.0f}px")
    if sign.angle is not None:
        person = _add(element, "g", transform=f"{_shift(sign.at)} rotate({sign.angle:.0f})")
        _add(person, "path", "cone", d=f"M0 0 {3 * PERSON} {-1.5 * PERSON}v{3 * PERSON}Z")
        _add(person, "path", "person", d=f"M{PERSON} 0 -8 -9 -3 0 -8 9Z")
    _tag(element, sign.text, sign.caption)


def _footer(group: Element, sheet: Sheet, caption: Caption | None, width: float) -> None:
    """The scale, the line of sight that a description needs, and what the picture leaves out."""
    scene, frame = sheet.scene, sheet.frame
    notes = [
        shortened(scene.id),
        "north is up" * (scene.space == "map"),
        "part of the scene" * (not sheet.whole),
    ]
    notes.append(f"{sheet.unlabelled:,} without a label" * bool(sheet.unlabelled))
    _add(group, "text", "note end", " · ".join(filter(None, notes)), x=width - 2 * INDENT, y=4)
    if scene.space == "image":
        return
    if isinstance(frame, Camera):
        _add(group, "text", "note", f"floor grid {sheet.panels[0].square:g} m", y=4)
    else:
        metres = round_length(RULE / frame.scale)
        _add(group, "path", "rule", d=f"M0 -4v4h{metres * frame.scale:.1f}v-4")
        _add(group, "text", "note", f"{metres:g} m", y=15)
    if caption and caption.heading is not None:
        sight = _add(group, "g", "sight", transform=_shift(2.3 * MARGIN))
        turn = f"rotate({frame.up - caption.heading - 90:.0f})"
        _add(sight, "path", "rule", d="M-10 0h20m-6 -5 6 5 -6 5", transform=turn)
        _add(sight, "text", "note", "line of sight", x=16, y=4)
