"""Spells Unicode mathematics and full-width punctuation as LaTeX."""

import re
import unicodedata
from functools import lru_cache

from .model import Token

_TABLE = r"""
α \alpha  β \beta  γ \gamma  δ \delta  ε \varepsilon  ϵ \epsilon  ζ \zeta  η \eta  θ \theta
ϑ \vartheta  ι \iota  κ \kappa  λ \lambda  μ \mu  ν \nu  ξ \xi  π \pi  ρ \rho  ϱ \varrho
σ \sigma  ς \varsigma  τ \tau  υ \upsilon  φ \phi  ϕ \phi  χ \chi  ψ \psi  ω \omega
Γ \Gamma  Δ \Delta  ∆ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi  Π \Pi  Σ \Sigma  Υ \Upsilon  Φ \Phi
Ψ \Psi  Ω \Omega  Α A  Β B  Ε E  Ζ Z  Η H  Ι I  Κ K  Μ M  Ν N  Ο O  Ρ P  Τ T  Χ X  ο o  ℓ \ell
− -  – -  ‐ -  ‑ -  ‒ -  — -  × \times  · \cdot  ⋅ \cdot  ∙ \cdot  • \bullet  ÷ \div  ∕ /  ⁄ /
∗ *  ± \pm  ∓ \mp  ∘ \circ  ⊗ \otimes  ⊕ \oplus  ⊙ \odot  ⊤ \top  ⊥ \perp  ⟂ \perp  ⫫ \perp
≤ \le  ≦ \le  ⩽ \le  ≥ \ge  ≧ \ge  ⩾ \ge  ≠ \ne  ≈ \approx  ≒ \approx  ≃ \simeq  ≅ \cong
≡ \equiv  ≔ :=  ≕ =:  ≜ \triangleq  ≝ \triangleq  ∝ \propto  ∼ \sim  ～ \sim  〜 \sim  ≪ \ll
≫ \gg  ∈ \in  ∉ \notin  ⊂ \subset  ⊆ \subseteq  ⊃ \supset  ⊇ \supseteq  ∩ \cap  ∪ \cup
∖ \setminus  ∅ \emptyset  ∀ \forall  ∃ \exists  ¬ \neg  ∧ \wedge  ∨ \vee  → \to  ← \leftarrow
↦ \mapsto  ⇒ \Rightarrow  ⟹ \implies  ⇐ \Leftarrow  ⇔ \Leftrightarrow  ⟺ \iff  ∴ \therefore
∑ \sum  ∏ \prod  ∫ \int  ∬ \iint  ∭ \iiint  ∂ \partial  ∇ \nabla  ∞ \infty  √ \sqrt
… \ldots  ⋯ \cdots  ⋮ \vdots  ⋱ \ddots  ∣ \mid  ‖ \|  ∥ \|  ⟨ \langle  ⟩ \rangle  〈 \langle
〉 \rangle  ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil  ′ '  ’ '  ″ ''  ° ^\circ
。 .  、 ,  【 [  】 ]  ｛ \{  ｝ \}  ％ \%  ＆ \&  ＃ \#  ＄ \$  ＼ \backslash
"""
_WORDS = _TABLE.split()
_SYMBOLS = {
    character: tuple(re.findall(r"\\[A-Za-z]+|\\?.", latex))
    for character, latex in zip(_WORDS[::2], _WORDS[1::2], strict=True)
}
_ACCENTS = {
    "\u0302": "\\hat",
    "\u0303": "\\tilde",
    "\u0304": "\\bar",
    "\u0305": "\\bar",
    "\u0307": "\\dot",
    "\u20d7": "\\vec",
}
_FONTS = {"DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal", "BOLD": "\\boldsymbol"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def spell(tokens: list[Token]) -> list[Token]:
    """Each new token keeps the span of the character that it spells."""
    spelt: list[Token] = []
    script = None
    for token in tokens:
        text, start, end = token
        previous, script = script, None
        if text.isascii() or len(text) > 1:
            spelt.append(token)
            continue
        if text in _ACCENTS and spelt:
            spelt.insert(-1, Token(_ACCENTS[text], spelt[-1].start, end))
            continue
        texts = _latex(text)
        script = _SCRIPTS.get(unicodedata.decomposition(text).partition(" ")[0])
        if script and script == previous:
            spelt.pop()
            texts = (*texts, "}")
        elif script:
            texts = (script, "{", *texts, "}")
        spelt.extend(Token(part, start, end) for part in texts)
    return _group_radicands(spelt)


@lru_cache(maxsize=4096)
def _latex(character: str) -> tuple[str, ...]:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if unicodedata.category(character) == "Cf":
        return ()
    plain = unicodedata.normalize("NFKD", character)
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<fraction>":
        above, _, below = plain.partition("⁄")
        return ("\\frac", "{", *above, "}", "{", *below, "}")
    if len(plain) == 2 and plain[1] in _ACCENTS:
        return (_ACCENTS[plain[1]], *_latex(plain[0]))
    if len(plain) > 1 or plain == character or kind == "<circle>":
        return (character,)
    if kind == "<font>":
        name = unicodedata.name(character)
        for word, font in _FONTS.items():
            if word in name:
                return (font, "{", *_latex(plain), "}")
    return _latex(plain)


def _group_radicands(tokens: list[Token]) -> list[Token]:
    """`√(a+b)` and `√25` put the whole bracket or number under the root, unlike `\\sqrt`."""
    grouped: list[Token] = []
    closers: list[str] = []
    in_number = False
    for token in tokens:
        text, start, end = token
        last = grouped[-1] if grouped else token
        after_root = last.text == "\\sqrt" and last.end - last.start == 1
        if in_number and not (text.isdigit() or text == "."):
            grouped.append(last._replace(text="}"))
            in_number = False
        if after_root and text == " ":
            continue
        if after_root and text.isdigit():
            grouped.append(Token("{", start, end))
            in_number = True
        elif text == "(":
            closers.append("}" if after_root else ")")
            text = "{" if after_root else "("
        elif text == ")" and closers:
            text = closers.pop()
        grouped.append(Token(text, start, end))
    if in_number:
        grouped.append(grouped[-1]._replace(text="}"))
    return grouped
