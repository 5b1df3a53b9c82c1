import pytest
from bayesproof.templates.report.page import Row, render_report
from bayesproof.verify.records import Claim, Counterexample, Curves, Notice, Verdict

MARKUP = "</code><img src=x onerror=\"document.title='x'\"><script>document.title='x'</script>"


@pytest.fixture
def show(browser, tmp_path):
    def load(*arguments):
        page = tmp_path / "report.html"
        page.write_text(render_report(*arguments), "utf-8")
        browser.get(page.as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return load


def row(text, verdict, **fields):
    claim = Claim("", 1, 1, text, Verdict(verdict), sign=text.index("="), latex=text, **fields)
    return Row(claim, fails=verdict == "refuted")


@pytest.fixture
def book(show):
    curves = Curves("x", (0.0, 0.5, 1.0), (0.0, 0.25, 1.0), (0.0, 0.5, 1.0))
    example = Counterexample({"x": "1/2"}, "0.25", "0.5", curves)
    first = [row(r"\frac{x^3}{x} = x", "refuted", counterexample=example), row("1 = 1", "proved")]
    second = [row("f = g", "unchecked", reason="f is unknown"), row("y = y", "confirmed")]
    return show({"one.md": first, "two.md": [*second, row("n = 3", "stated")]})


def visible(find):
    return [a.get_attribute("data-verdict") for a in find("article") if a.is_displayed()]


def test_a_refutation_is_typeset_with_its_counterexample_and_both_curves(book):
    book("article")[0].location_once_scrolled_into_view  # noqa: B018
    top, bottom = book(".refuted mfrac > *")
    assert top.rect["y"] + top.rect["height"] <= bottom.rect["y"]
    assert "0.25" in book(".refuted dl")[0].get_attribute("textContent")
    assert len(book(".refuted .plot svg polyline")) == 2


def test_the_filters_start_at_the_failures_and_combine(book):
    assert visible(book) == ["refuted"]
    book("input[value=unchecked]")[0].click()
    assert visible(book) == ["refuted", "unchecked"]
    book("input[type=search]")[0].send_keys("UNKNOWN")
    assert visible(book) == ["unchecked"]


def test_coverage_leaves_out_what_is_stated_and_leads_to_the_file(book):
    assert [cell.text for cell in book("#coverage td:last-child")] == ["100%", "50%", "75%"]
    book("#coverage a")[1].click()
    assert visible(book) == ["unchecked", "confirmed", "stated"]


def test_a_document_stays_text(show, browser):
    curves = Curves(MARKUP, (0.0, 0.5), (0.0, 1.0), (1.0, None))
    example = Counterexample({MARKUP: MARKUP}, MARKUP, MARKUP, curves)
    fields = {"reason": MARKUP, "suggestion": MARKUP, "assumptions": (MARKUP,)}
    rows = [row(rf"a = \text{{{MARKUP}}}", "refuted", counterexample=example, **fields)]
    find = show({MARKUP: rows}, [Notice(MARKUP, MARKUP)], [Notice(MARKUP, MARKUP)])
    assert browser.title == "bayesproof: 1 refuted"
    assert (len(find("img")), len(find("script"))) == (0, 1)
    assert find("h3")[0].get_attribute("textContent") == MARKUP
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
