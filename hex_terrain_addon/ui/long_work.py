"""Operators whose work can take long: they show their progress, and Esc stops them before anything has changed."""

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

from bpy.types import Context, Event, Timer

from ..base.progress import Progress, Steps
from ..blender.typed import present
from . import actions
from .properties.options import redraw
from .translation import tr
from .typed import OperatorMixin, Outcome

T = TypeVar("T")

_BEFORE_SHOWING, _BETWEEN_EVENTS = 0.3, 0.08  # seconds


class _State:
    progress: Progress | None = None


def progress() -> Progress | None:
    return _State.progress


def describe(step: Progress) -> str:
    return f"{tr(step.stage)} {step.share:.0%}" if step.share else tr(step.stage)


class Working(OperatorMixin):
    """A mixin for an operator that runs its steps between events."""

    if TYPE_CHECKING:
        _timer: Timer | None
    _timer = None

    def work(self, context: Context, steps: Callable[[], Steps[T]], then: Callable[[Context, T], Outcome]) -> Outcome:
        """Start the steps. `then` gets the context and their result, and returns the operator's outcome."""

        def started() -> Steps[T]:
            return (yield from steps())

        self._steps = started()
        self._then = then
        outcome = self._advance(context, _BEFORE_SHOWING)
        if outcome == {"RUNNING_MODAL"}:
            self._timer = present(context.window_manager).event_timer_add(0.001, window=context.window)
            present(context.window_manager).modal_handler_add(self)
            self._show_progress(context, self._step)
        return outcome

    def _advance(self, context: Context, seconds: float) -> Outcome:
        outcome: Outcome = {"RUNNING_MODAL"}
        until = perf_counter() + seconds

        def run() -> None:
            nonlocal outcome
            try:
                self._step = next(self._steps)
                while perf_counter() < until:
                    self._step = next(self._steps)
            except StopIteration as stop:
                outcome = self._then(context, stop.value)

        has_failed = actions.attempt(self, run) != {"FINISHED"}
        return {"CANCELLED"} if has_failed else outcome

    def modal(self, context: Context, event: Event) -> Outcome:
        if event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "TIMER":
            # A slider that is still held must hear that it has been let go.
            passes = event.type.startswith(actions.NAVIGATION) or event.value == "RELEASE"
            return {"PASS_THROUGH"} if passes else {"RUNNING_MODAL"}
        outcome: Outcome = {"CANCELLED"}
        try:
            outcome = self._advance(context, _BETWEEN_EVENTS)
        finally:
            if outcome == {"RUNNING_MODAL"}:
                self._show_progress(context, self._step)
            else:
                self.cancel(context)
        return outcome

    def cancel(self, context: Context) -> None:
        """Stop the work, if there is any. Blender also calls this when a dialog of the operator is dismissed."""
        if self._timer is not None:
            self._steps.close()
            present(context.window_manager).event_timer_remove(self._timer)
            self._timer = None
            self._show_progress(context, None)

    def _show_progress(self, context: Context, step: Progress | None) -> None:
        _State.progress = step
        if context.workspace:
            context.workspace.status_text_set(f"{describe(step)}      {tr('Esc cancels')}" if step else None)
        redraw()
