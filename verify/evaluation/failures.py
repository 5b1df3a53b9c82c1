"""The ways in which a tree can fail to have a value."""


class Undefined(ArithmeticError):
    """There is no value on this instance, as for the logarithm of a negative number."""


class Unsupported(Exception):
    """The meaning is not known, or cannot be computed. The message is the reason users see."""


class Misshapen(Unsupported):
    def __init__(self) -> None:
        super().__init__("the sizes of its vectors and matrices do not fit as read")


class OverBudget(Exception):
    """The work allowed for one claim is used up."""


class Budget:
    """Counts evaluated nodes, so that a verdict never depends on the speed of the machine.

    Unless it `nests`, an integral inside another is given up at once.
    """

    __slots__ = ("left", "nests")

    def __init__(self, allowed: int, nests: bool = False) -> None:
        self.left, self.nests = allowed, nests

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OverBudget
