"""Derive a model's posterior step by step, and check every step.

examples:
  bayesproof derive "theta ~ Beta(a, b)" "k ~ Binomial(n, theta)"
  bayesproof derive "lambda ~ Gamma(2, rate=0.5)" "x[i] ~ Poisson(lambda)" --data x=2,0,3,5
  bayesproof derive "mu ~ Cauchy(0, 1)" "x[i] ~ Normal(mu, sd=1)" --data heights.csv --above 0
  bayesproof derive "theta ~ Beta(a, b)"

Exit status: 0 if no step is refuted, 1 if one is, 2 for bad input.
"""

import argparse
import json

from ...derive.errors import InputError
from ...derive.vocabulary import Topic
from ...verify.records import Verdict

_MOST_DIGITS = 30
_BRIEF = [Topic.EVIDENCE, Topic.POSTERIOR, Topic.MEAN, Topic.VARIANCE, Topic.MODE, Topic.MLE]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lines", nargs="+", metavar="LINE", help="a line of the model; the last is observed")
    add(
        "--data",
        action="append",
        default=[],
        metavar="NAME=V,V,...|FILE.csv",
        help="values for a name, a CSV file whose headings are the names, or NAME=FILE.csv:HEADING",
    )
    add("--encoding", default="utf-8", help="of the CSV files (default: utf-8)")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the CSV files' decimal mark: . or ,")
    add("--format", choices=["text", "latex", "json"], default="text", help="(default: text)")
    add(
        "--topics",
        action="append",
        metavar="TOPIC,...",
        help=f"derive only these (default: all that apply): {', '.join(Topic)}",
    )
    add(
        "--brief",
        action="store_true",
        help="print no steps, and unless --topics says otherwise derive only the main results",
    )
    add("--level", default="0.95", help="the probability of the credible intervals (default: 0.95)")
    add("--above", metavar="C", help="also find P(unknown > C); write --above=-1/2 for a negative")
    add("--expect", metavar="F", help="also find E[F] and its plug-in value, as in 'theta^2'")
    add(
        "--versus",
        action="append",
        default=[],
        metavar="LINE",
        help="also find the Bayes factor against this other prior",
    )
    add("--digits", type=int, default=6, metavar="N", help="digits shown, up to 30 (default: 6)")
    add("--strict", action="store_true", help="exit 1 also if a step is unchecked")


def run(arguments: argparse.Namespace) -> int:
    from ...verify.derivation import derive, display
    from ...verify.derivation.checked import KINDS, read_level
    from .answer import answer
    from .data import read_data

    if not 1 <= arguments.digits <= _MOST_DIGITS:
        raise InputError(f"--digits is from 1 to {_MOST_DIGITS}, not {arguments.digits}")
    level = read_level(arguments.level)
    topics = arguments.topics and [t.strip() for t in ",".join(arguments.topics).split(",")]
    topics = topics or (_BRIEF if arguments.brief else None)
    asked = {
        Topic.TAIL: arguments.above,
        Topic.EXPECTATION: arguments.expect,
        Topic.BAYES_FACTOR: arguments.versus,
    }
    digits = _MOST_DIGITS if arguments.format == "json" else max(arguments.digits + 3, 9)
    checked = derive(
        *arguments.lines,
        data=read_data(arguments.data, arguments.lines, arguments.encoding, arguments.decimal),
        topics=topics and [*topics, *(topic for topic, option in asked.items() if option)],
        function=arguments.expect,
        threshold=arguments.above,
        alternative=arguments.versus,
        digits=min(digits, _MOST_DIGITS),
    )
    intervals = [checked.interval(name, level, kind) for name in checked.numeric for kind in KINDS]
    if arguments.format == "json":
        print(json.dumps(answer(checked, intervals), indent=2))
    else:
        parts = display.outline(checked, intervals, arguments.digits, steps=not arguments.brief)
        print(display.as_text(parts) if arguments.format == "text" else display.as_latex(parts))
    failing = {Verdict.REFUTED, Verdict.UNCHECKED} if arguments.strict else {Verdict.REFUTED}
    return int(any(step.verdict in failing for step in checked.steps))
