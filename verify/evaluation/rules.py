"""The table of rules, one for each kind of node."""

from ..context.scope import Scope
from ..formulas.tree import Node
from . import applications, arithmetic, calculus, chance, conditioning, densities, extrema, symbols
from .failures import Budget, Misshapen, Unsupported
from .instances import Instance
from .matrices import Value
from .world import Reading, Rule, World


def _or_as_stated(rule: Rule) -> Rule:
    """A derivative or a maximum that cannot be computed is what the author said, or an unknown."""

    def attempt(world: World, node: Node) -> Value:
        try:
            return rule(world, node)
        except Misshapen:
            raise
        except Unsupported as refusal:
            world.doubt(str(refusal))
        for fact in world.scope.definitions(node)[:1]:
            if fact not in world.active:
                with world.expanding(fact):
                    return world.value(fact.value)
        return applications.opaque(world, node)

    return attempt


RULES: dict[str, Rule] = {
    **arithmetic.RULES,
    **calculus.RULES,
    "diff": _or_as_stated(calculus.RULES["diff"]),
    **dict.fromkeys(("max", "min", "argmax", "argmin"), _or_as_stated(extrema.extreme)),
    "sym": symbols.value_of,
    "call": applications.apply,
    "family": applications.family_value,
    "evidence": conditioning.normaliser,
    "kernel": densities.kernel,
    "law": chance.law_value,
}


def new_world(
    scope: Scope, reading: Reading, instance: Instance, digits: int, budget: Budget
) -> World:
    return World(RULES, scope, reading, instance, digits, budget)
