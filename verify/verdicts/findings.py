"""A verdict on one link, with the evidence behind it."""

from dataclasses import dataclass, field

from ..records import Verdict
from .links import Link
from .mending import Mend
from .survey import Survey
from .trial import Outcome


@dataclass
class Finding:
    """A link `is_open` if it is an equation that later links may rest on, and no identity."""

    verdict: Verdict
    reason: str = ""
    link: Link | None = None
    survey: Survey | None = None
    witness: Outcome | None = None
    mends: list[Mend] = field(default_factory=list)
    unstated: list[str] = field(default_factory=list)
    is_open: bool = False


def stated(reason: str) -> Finding:
    return Finding(Verdict.STATED, reason)


def unchecked(reason: str) -> Finding:
    return Finding(Verdict.UNCHECKED, reason)
