"""A budget that counts work, so that a hard model ends in a plain statement on every machine."""

LIMIT = 6_000_000
"""Elementary functions evaluated for one result: about a minute."""
MOST_ROWS = 50_000


class Exhausted(Exception):
    def __init__(self, reason: str = "it needs more numerical work than the limit allows") -> None:
        super().__init__(reason)


class Work:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > LIMIT:
            raise Exhausted
