"""The notation that is understood: one table for each kind of command."""


def _commands(words: str) -> frozenset[str]:
    return frozenset("\\" + word for word in words.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = _commands(
    """alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi
    rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi
    Sigma Upsilon Phi Psi Omega ell hbar emptyset"""
)
SYNONYMS = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq",
        r"\ge": r"\geq \geqslant \geqq",
        r"\ne": r"\neq",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \triangleq \defeq",
        "=:": r"\eqqcolon",
        r"\approx": r"\simeq \doteq \approxeq \cong \fallingdotseq",
        r"\propto": r"\varpropto",
        r"\sim": r"\thicksim",
        r"\to": r"\rightarrow \longrightarrow \uparrow \downarrow",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \Leftarrow \leftrightarrow",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm",
        r"\cdot": r"* \ast \centerdot",
        "/": r"\div",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        "|": r"\vert",
        r"\|": r"\Vert \parallel \lVert \rVert",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        ":": r"\colon",
        r"\epsilon": r"\varepsilon",
        r"\emptyset": r"\varnothing",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\top": r"\intercal",
        r"\quad": r"\qquad",
        r"\cap": r"\wedge \land",
        r"\cup": r"\vee \lor",
        r"\neg": r"\lnot",
        r"\setminus": r"\backslash",
        "\\\\": r"\cr \newline",
        '"Pr': r"\Pr",
    }
)
EQUALITIES = frozenset({"=", ":=", "=:", r"\equiv"})
OPPOSITES = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
ORDERS = frozenset(OPPOSITES)
RELATIONS = EQUALITIES | ORDERS | _commands("ne approx propto sim")
"""The signs that make a claim."""
OTHER_RELATIONS = _commands(
    "in notin to subset subseteq supset supseteq ll gg perp prec preceq succ succeq mapsto "
    "leftarrow gets nsim"
)
SIGNS = RELATIONS | OTHER_RELATIONS
OPERATORS = frozenset({"+", "-", "/", r"\cdot", r"\times", r"\pm", r"\otimes"})
BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
CLOSERS = frozenset(BRACKETS.values())

IGNORED = frozenset(
    {" ", "~", r"\,", r"\;", r"\:", r"\!", "\\ ", r"\>", "\\\n", "\\/"}
) | _commands(
    """displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace medspace
        thickspace enspace negthinspace big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr
        Biggr bigm Bigm middle mathstrut strut allowbreak qedhere qed small large Large
        footnotesize normalsize scriptsize tiny hfill hline displaybreak"""
)
IGNORED_WITH_ARGUMENT = _commands(
    "label tag hphantom vphantom phantom hspace vspace color intertext shortintertext mspace"
)
TRANSPARENT = _commands(
    "boxed mathop mathrel mathbin mathord smash lefteqn ensuremath substack mathclap fbox"
)
UPRIGHT = _commands(
    "mathrm operatorname mathsf mathit mathtt text textrm textsf textit textbf texttt textnormal "
    "textup mbox hbox emph"
)
PROSE_FONTS = frozenset(font for font in UPRIGHT if "math" not in font) - {r"\operatorname"}
STYLED = {
    **dict.fromkeys(_commands("mathbf boldsymbol bm pmb symbf vec"), r"\mathbf"),
    **dict.fromkeys(_commands("mathcal mathscr mathfrak"), r"\mathcal"),
    **dict.fromkeys(_commands("mathbb Bbb mathds mathbbm"), r"\mathbb"),
}
FONT_SWITCHES = {r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\it": r"\mathrm", r"\bf": r"\mathbf",
                 r"\cal": r"\mathcal"}  # fmt: skip
ACCENTS = _commands("hat bar tilde check dot ddot breve underline mathring")
LAYOUTS = frozenset(
    """split aligned alignedat gathered align alignat equation eqnarray gather multline multlined
    flalign subequations""".split()
)
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "vmatrix", "array"})
CASES = frozenset({"cases", "dcases", "rcases"})

FUNCTIONS = _spellings(
    {
        "ln": "ln",
        "log": "log lg",
        "exp": "exp",
        "sqrt": "sqrt",
        "abs": "abs",
        "det": "det",
        "tr": "tr Tr trace",
        "rank": "rank rk",
        "sign": "sign sgn",
        "asin": "arcsin asin",
        "acos": "arccos acos",
        "atan": "arctan atan",
        "atanh": "artanh arctanh atanh",
        "sigmoid": "sigmoid expit",
        "Gamma": "gamma",
        "lgamma": "lgamma loggamma",
        **{
            name: name
            for name in """sin cos tan cot sec csc sinh cosh tanh erf erfc logit diag vec floor ceil
            digamma trigamma factorial binomial zeta""".split()
        },
    }
)
EXTREMES = {"max": "max", "sup": "max", "min": "min", "inf": "min", "argmax": "argmax",
            "argmin": "argmin"}  # fmt: skip
MOMENTS = _spellings(
    {
        "E": "E",
        "Var": "Var var V",
        "Cov": "Cov cov",
        "Corr": "Corr corr Cor cor",
        "SD": "SD sd std Std",
        "mode": "mode Mode",
        "median": "median Median Med med",
        "Skew": "Skew skew",
    }
)
PROBABILITIES = frozenset({"P", "Pr", "Prob", "p"})
DENSITIES = PROBABILITIES | {"f", r"\pi"}
"""Heads that all stand for the one joint distribution, unless a formula sets two side by side."""
OTHER_DENSITIES = frozenset({"q", "Q", "g"})
INDEX_NAMES = frozenset({*"ijkl", r"\iota", r"\imath"})
"""The last two stand for the index that dots imply."""
NUMBER_SETS = {rf"\mathbb{{{letter}}}": letter for letter in "RNZ"}
