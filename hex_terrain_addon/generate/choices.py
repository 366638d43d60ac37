"""What was chosen for the user, where a setting was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field


def in_one_line(decisions: Sequence[str]) -> list[str]:
    return [f"Chosen for this file: {'; '.join(decisions)}."] if decisions else []


@dataclass(frozen=True)
class Choices:
    values: dict[str, float] = field(default_factory=dict)  # by setting, the one that would give the same
    decisions: Sequence[str] = ()  # each is part of a sentence

    @property
    def lines(self) -> list[str]:
        return in_one_line(self.decisions)
