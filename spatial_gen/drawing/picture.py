"""`draw`, and the picture that it returns."""

import math
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Literal, get_args

from spatial_gen.dialogue.locations import locate
from spatial_gen.dialogue.resolution import Resolution
from spatial_gen.drawing.finder import search_terms
from spatial_gen.drawing.marks import Mark, hear, marks_heard, marks_of, verdict, verdict_heard
from spatial_gen.drawing.page import page
from spatial_gen.drawing.perspective import natural_heading
from spatial_gen.drawing.photo import Photo, in_pixels, load_photo
from spatial_gen.drawing.sheet import CROWD, lay_out
from spatial_gen.drawing.svg import Caption, percent, svg_of
from spatial_gen.drawing.views import views_of
from spatial_gen.drawing.wording import names, plain
from spatial_gen.errors import InputError, check_type, import_extra
from spatial_gen.io.files import PathLike, as_path, atomic_output, refuse_replacing
from spatial_gen.speaker.agents import Speaker, describe, describe_all, speaker_of
from spatial_gen.speaker.description import Description
from spatial_gen.world.scene import Scene

View = Literal["plan", "perspective"]

SHARP = 2  # dots of a PNG for each pixel of the drawing, as on a dense screen; a crowd's is large already
MOST_WEIGHED = 1000  # objects, above which a page gives only targets' probabilities: the rest cost n squared


@dataclass(frozen=True, repr=False)
class Picture:
    """A scene, with one description, a text as the listener `heard` it, or neither. It shows itself in a notebook."""

    scene: Scene
    description: Description | None
    speaker: Speaker
    photo: Photo | None
    view: View | None = None
    heading: float | None = None
    heard: Resolution | None = None

    def svg(self) -> str:
        heading = self._line_of_sight() if self.view == "perspective" else None
        texts = names(self.scene, ids=True, heights=heading is None)
        if (said := self.description or self.heard) is None:
            return svg_of(lay_out(self.scene, texts, (), self.photo, heading))
        judged, marks = self._marked(said)
        listed = [texts[mark.index] for mark in marks]
        for mark in marks:
            parts = texts[mark.index], mark.title, percent(mark.probability)
            texts[mark.index] = " · ".join(filter(None, parts))
        caption = Caption(said.text, judged, marks, listed, said.heading)
        return svg_of(
            lay_out(self.scene, texts, [mark.index for mark in marks], self.photo, heading), caption
        )

    def png(self) -> bytes:
        resvg = import_extra("resvg_py", "plot")
        # A server may have no font at all, and matplotlib brings one.
        fonts = Path(import_extra("matplotlib", "plot").get_data_path(), "fonts", "ttf")
        files = [str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")]
        zoom = SHARP if len(self.scene.objects) <= CROWD or self.description or self.heard else 1
        return bytes(resvg.svg_to_bytes(self.svg(), zoom=zoom, font_files=files))

    def html(self) -> str:
        """One page that needs no other file, on which a click on any object shows its description."""
        texts = names(self.scene, ids=True)
        said = describe_all(self.scene, speaker=self.speaker)
        start = None if self.description is None else self.scene.index(self.description.target)
        if self.description is not None:
            said[self.scene.index(self.description.target)] = self.description
        heading = self._line_of_sight()
        headings = [heading, *(each.heading for each in said if each.heading is not None)]
        data = {
            "names": texts,
            "terms": search_terms(self.scene),
            "start": start,
            "heard": self.heard and self._entry(self.heard),
            "locations": self._locations(),
            "descriptions": [self._entry(each) for each in said],
            "scene": views_of(self.scene, headings, self.photo) | {"heading": heading},
            "plan": self.view == "plan",
        }
        return page(plain(self.scene.id), Path(__file__).with_name("show"), data)

    def _locations(self) -> list[str]:
        """Where each object is, for someone who must go there. In an image the eye finds it."""
        if self.scene.space == "image":
            return []
        return [plain(each.text) for each in locate(self.scene, model=self.speaker.model)]

    def _line_of_sight(self) -> float:
        """The one asked for, or else the one that the text is spoken along."""
        said = self.description or self.heard
        if self.heading is not None:
            return self.heading % 360
        if said and said.heading is not None:
            return said.heading
        first = self.description.target if self.description else self.heard.best if self.heard else None
        return natural_heading(self.scene, None if first is None else self.scene.index(first))

    def _marked(self, said: Description | Resolution) -> tuple[str, list[Mark]]:
        """The verdict and the marks."""
        if isinstance(said, Resolution):
            return verdict_heard(said), marks_heard(self.scene, said)
        weighed = len(self.scene.objects) <= MOST_WEIGHED or said is self.description
        return verdict(said), marks_of(self.scene, said, self.speaker if weighed else None)

    def _entry(self, said: Description | Resolution) -> dict[str, Any]:
        judged, marks = self._marked(said)
        return {
            "text": plain(said.text),
            "verdict": plain(judged),
            "heading": said.heading,
            "marks": [(mark.index, mark.role, percent(mark.probability), mark.title) for mark in marks],
        }

    def save(self, path: PathLike) -> None:
        """Write SVG, PNG or HTML, as the name says."""
        writers = {".svg": self.svg, ".png": self.png, ".html": self.html, ".htm": self.html}
        if (writer := writers.get(as_path(path).suffix.lower())) is None:
            raise InputError(f"{path}: a picture's name must end in .svg, .png or .html")
        refuse_replacing([self.photo.file] if self.photo else [], [Path(path)])
        with atomic_output(path, binary=True) as file:
            content = writer()
            file.write(content.encode() if isinstance(content, str) else content)

    def _repr_svg_(self) -> str:
        return self.svg()


def draw(
    scene: Scene,
    target: str | int | Description | None = None,
    speaker: Speaker | str = "careful",
    photo: PathLike | None = None,
    view: View | None = None,
    heading: float | None = None,
    text: str | Resolution | None = None,
) -> Picture:
    """The scene, and the speaker's description of `target`, which may also be one that the speaker has given.

    With a `text` in place of a target, what the listener makes of it: the object or the set that it means, or the
    options of its question. That may also be a `Resolution`, such as a turn of a conversation.

    `photo` is an image's photograph, or the folder that holds it. `view` is "plan" or, for a room,
    "perspective"; without one a picture is a plan, and a room's page opens in perspective. That looks along
    the description's line of sight, or along `heading`, which also implies perspective.
    """
    check_type("the scene", scene, Scene, "load")
    if view not in (None, *get_args(View)):
        raise InputError(f"the view must be plan or perspective, got {view!r}")
    if heading is not None and (view == "plan" or not (isinstance(heading, Real) and math.isfinite(heading))):
        raise InputError(f"a heading must be a finite angle, for a view in perspective; got {heading}")
    view = view if heading is None else "perspective"
    if view == "perspective" and scene.space != "room":
        raise InputError(f"only a room can be seen in perspective, and scene {scene.id!r} is no room")
    scene = scene if photo is None else in_pixels(scene, photo)
    speaker = speaker_of(speaker, {})
    if text is not None and target is not None:
        raise InputError("a picture takes a target or a text, not both")
    for given in (target, text):
        if isinstance(given, Description | Resolution) and given.scene != scene.id:
            raise InputError(f"{given.text!r:.80} is of scene {given.scene!r}, not {scene.id!r}")
    heard = text if text is None or isinstance(text, Resolution) else hear(scene, text, speaker)
    description = (
        target if target is None or isinstance(target, Description) else describe(scene, target, speaker)
    )
    return Picture(
        scene, description, speaker, None if photo is None else load_photo(scene, photo), view, heading, heard
    )


def notebook_svg(value: Scene | Description) -> str | None:
    """What a notebook shows. A description has a picture for as long as its scene exists."""
    if isinstance(value, Scene):
        return draw(value).svg()
    scene = value.origin and value.origin.scene()
    return draw(scene, value, value.origin.speaker).svg() if scene and value.origin else None
