"""A budget that counts work, so that a hard model ends in a plain statement on every machine."""

LIMIT = 6_000_000
"""Elementary functions evaluated for one result: about a minute."""


class Exhausted(Exception):
    def __init__(self) -> None:
        super().__init__("it needs more numerical work than the limit allows")


class Work:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > LIMIT:
            raise Exhausted
