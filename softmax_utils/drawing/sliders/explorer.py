"""An explorer's definition. Its frames need NumPy alone, so they can be computed in a browser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..marks.kinds import Mark, Panel
from ..marks.svg import Layout, svg
from .controls import Control

if TYPE_CHECKING:
    from ..pictures.picture import Picture
    from .widget import Live

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_on_screen: dict[tuple[str | None, str], "Explorer"] = {}  # by cell and subject


class Frame(NamedTuple):
    marks: Sequence[Sequence[Mark]]  # what moves, for each panel
    description: str  # with the values shown, for those who cannot see them


@dataclass(kw_only=True, repr=False, eq=False)
class Explorer:
    """Sliders over a figure. End a cell with one to show it.

    It displays as a live widget and as a still picture at once. A notebook stores only the
    still, which is what a reader without a kernel sees.

    Attributes:
        about (str): One sentence on what it shows.
        settings (dict[str, Any]): Each control's current value, by name. Change them with
            :meth:`set`.
        defaults (dict[str, Any]): Each control's starting value, by name.
    """

    about: str
    controls: Mapping[str, Control]
    panels: Sequence[Panel]
    draw: Callable[..., Frame]  # from the controls' values, by name
    cases: Mapping[str, Mapping[str, Any]]  # what the still shows: each case's title and settings
    compared: Sequence[int] = ()  # show only these panels in the still, the cases side by side

    def __post_init__(self) -> None:
        self.defaults = {name: control.start for name, control in self.controls.items()}
        self.settings = dict(self.defaults)
        self.live: Live | None = None

    def set(self, **settings: Any) -> None:
        """Move the named controls, each to the nearest value that it can take, and redraw.

        Raises:
            KeyError: If no control has that name.
            ValueError: If a value is NaN, or a word that the control does not offer.
        """
        self.settings |= {name: self.controls[name].accept(v) for name, v in settings.items()}
        if self.live:
            self.live.show(self.frame(self.live.layout), self.settings)

    def frame(self, layout: Layout) -> str:
        """The moving marks at the current settings, as an SVG."""
        marks, description = self.draw(**self.settings)
        readings = (self.controls[name].reading(value) for name, value in self.settings.items())
        return svg(self.panels, marks, layout, f"{'. '.join(readings)}. {description}")

    def still(self) -> "Picture":
        """A figure of the cases that the lesson's caption is about, whatever the ``settings``."""
        from ..pictures.scenes import still

        frames = {
            title: self.draw(**{**self.defaults, **case}) for title, case in self.cases.items()
        }
        alt = " ".join([self.about, *(f"{t}: {frame.description}" for t, frame in frames.items())])
        shown = self.compared or range(len(self.panels))
        cases = {title: [frame.marks[i] for i in shown] for title, frame in frames.items()}
        return still(alt, [self.panels[i] for i in shown], cases, bool(self.compared))

    @property
    def widget(self) -> Any:
        """The live explorer, as an ``ipywidgets.VBox``. It is built on first use, then kept."""
        from .widget import Live

        if not self.live:
            self.live = Live(self.about, self.panels, self.controls, self.set)
            self.set()
        return self.live.box

    def close(self) -> None:
        """Let go of the widgets, which ipywidgets would keep for ever. The settings stay."""
        if self.live:
            self.live.close()
        self.live = None

    def __repr__(self) -> str:
        return f"<Explorer: {self.about}>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        from .widget import running_cell

        place = running_cell(), self.about
        if (earlier := _on_screen.get(place, self)) is not self:  # from the cell's last run
            earlier.close()
        _on_screen[place] = self
        data, metadata = self.still()._repr_mimebundle_()
        # By hand, since Colab's ipywidgets 7 has no method that gives it.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data | {WIDGET_VIEW: view, "text/plain": repr(self)}, metadata
