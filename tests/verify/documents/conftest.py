import pytest
from bayesproof.verify.documents import UNKNOWN, Formula, Heading, Marker, Prose, read_text


class View:
    """A document in forms easy to compare. Formulas lose their spaces, and `?` is UNKNOWN."""

    def __init__(self, document):
        self.document = document
        self.math = [item for item in document.items if isinstance(item, Formula)]
        self.formulas = [self.show(item) for item in self.math]
        self.outline = "".join(map(self.outlined, document.items)).strip()
        self.warnings = [(notice.line, notice.message) for notice in document.warnings]

    @staticmethod
    def show(item):
        return "".join(t.text for t in item.tokens if t.text != " ").replace(UNKNOWN, "?")

    def outlined(self, item):
        match item:
            case Prose(text):
                return text.replace("\n\n", "¶")
            case Heading(text, level):
                return f"<{level} {text}>"
            case Marker(kind):
                return f"<{kind} {self.show(item)}>"
        return f"[{self.show(item)}]"

    def places(self, text):
        """Where each token with this text is."""
        tokens = [token for formula in self.math for token in formula.tokens]
        return [tuple(self.document.locate(t.start)) for t in tokens if t.text == text]


@pytest.fixture(scope="session")
def view():
    return View


@pytest.fixture(scope="session")
def read():
    return lambda text, suffix=".md", **options: View(read_text(text, suffix=suffix, **options))
