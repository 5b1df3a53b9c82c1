"""The functions behind `bayesproof handout`."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...verify.records import Checked, Claim, Notice, Verdict
from .content import compose
from .files import refuse_to_overwrite, stamped, write_together
from .pdf import TexMissingError, compile_pdf
from .proofread import CheckAll, in_turn, proofread
from .render import render
from .spec import Spec, read_spec


class FailedCheckError(Exception):
    """A handout would print `claims` that are refuted or unchecked, so nothing was written."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self.claims = tuple(claims)
        super().__init__(
            "\n".join(f"{c.path}:{c.line}: {c.verdict}: {c.text} ({c.reason})" for c in claims)
        )


@dataclass(frozen=True)
class Written:
    paths: tuple[Path, ...]
    warnings: tuple[Notice, ...]


@dataclass(frozen=True, repr=False)
class Handout:
    """A handout in memory. `texts` maps file names to contents, and always holds the LaTeX.

    `claims` are those of the printed LaTeX, each placed in the spec.
    """

    spec: Spec
    texts: Mapping[str, str]
    claims: tuple[Claim, ...]
    warnings: tuple[Notice, ...]

    @property
    def failures(self) -> tuple[Claim, ...]:
        return tuple(c for c in self.claims if c.verdict in (Verdict.REFUTED, Verdict.UNCHECKED))

    def write(self, out: Path | str = ".", *, force: bool = False) -> Written:
        """Write the spec's formats into a folder: all of them, or none if anything fails."""
        if self.failures:
            raise FailedCheckError(self.failures)
        out, formats = Path(out), self.spec.formats
        contents = {n: t.encode() for n, t in self.texts.items() if Path(n).suffix[1:] in formats}
        sources = {
            name.removesuffix("tex") + "pdf": text
            for name, text in self.texts.items()
            if name.endswith(".tex") and "pdf" in formats
        }
        refuse_to_overwrite((out / name for name in (*contents, *sources)), force)
        warnings = list(self.warnings)
        inputs = self.spec.source.path.parent if self.spec.preamble else None
        for name, tex in sources.items():
            try:
                pdf = compile_pdf(tex, name, inputs)
            except TexMissingError as missing:
                source = name.removesuffix("pdf") + "tex"
                contents[source] = tex.encode()
                message = (
                    f"{'not renewed' if (out / name).exists() else 'not written'}: {missing}; "
                    f"install TeX Live with Noto CJK, or compile {source} on Overleaf with XeLaTeX"
                )
                warnings.append(Notice(str(out / name), message))
            else:
                contents[name] = pdf.content
                warnings += [Notice(str(out / name), fault) for fault in pdf.overfull]
        refuse_to_overwrite((out / name for name in contents), force)  # TeX takes a while.
        write_together(out, {name: stamped(name, content) for name, content in contents.items()})
        return Written(tuple(out / name for name in contents), tuple(warnings))

    def __repr__(self) -> str:
        return (
            f"<Handout {self.spec.title!r}: {len(self.claims)} claims, {len(self.failures)} fail>"
        )

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style stays out of the notebook."""
        if self.failures:
            return f"<pre>{html.escape(str(FailedCheckError(self.failures)))}</pre>"
        page = html.escape(self.texts[f"{self.spec.source.path.stem}.html"])
        return f'<iframe srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe>'


def build_handout(spec: Spec | Path | str, check_all: CheckAll = in_turn) -> Handout:
    """Derive, print and check a handout, and write nothing."""
    spec = spec if isinstance(spec, Spec) else read_spec(spec)
    documents, skipped = compose(spec)
    texts: dict[str, str] = {}
    claims: list[Claim] = []
    warnings = list(skipped)
    for ending, draft in documents.items():
        checked = proofread(draft, spec, check_all)
        first = 1 + max((claim.chain for claim in claims), default=-1)
        claims += [replace(claim, chain=claim.chain + first) for claim in checked.claims]
        warnings += checked.warnings
        for suffix in ("tex", "html", "md"):
            name = f"{spec.source.path.stem}{ending}.{suffix}"
            texts[name] = render(checked.document, spec, suffix).text
    return Handout(spec, texts, tuple(claims), tuple(dict.fromkeys(warnings)))


def write_handout(
    spec: Spec | Path | str, out: Path | str = ".", *, force: bool = False
) -> Written:
    """Build a handout and write it, as the command does."""
    return build_handout(spec).write(out, force=force)


def check_spec(spec: Spec | Path | str) -> Checked:
    """The verdict on every claim that a spec's handout would print."""
    handout = build_handout(spec)
    return Checked(handout.claims, handout.warnings, len({c.chain for c in handout.claims}))
