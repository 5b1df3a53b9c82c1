"""The table of rules, one for each kind of node."""

from ..context.scope import Scope
from ..formulas.tree import Node
from . import applications, arithmetic, calculus, chance, probability, symbols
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
    **probability.RULES,
    **{op: _or_as_stated(calculus.RULES[op]) for op in ("diff", "max", "min", "argmax", "argmin")},
    "sym": symbols.value_of,
    "call": applications.apply,
    "family": applications.family_value,
    "law": chance.law_value,
}


def new_world(
    scope: Scope, reading: Reading, instance: Instance, digits: int, budget: Budget
) -> World:
    return World(RULES, scope, reading, instance, digits, budget)
