from xml.etree.ElementTree import fromstring

from bayesproof.templates.plots import Plot, Series, to_pgfplots, to_svg
from hypothesis import given, settings
from hypothesis import strategies as st

SVG = "{http://www.w3.org/2000/svg}"


def test_a_line_breaks_where_it_has_no_value():
    plot = Plot((Series("f", (0, 1, 2, 3, 4), (1, 2, None, 2, 1)),))
    assert len(fromstring(to_svg(plot)).findall(f"{SVG}svg/{SVG}polyline")) == 2
    assert to_pgfplots([plot], str).count("(nan,nan)") == 1


def test_points_land_where_the_ticks_say():
    plot = Plot((Series("", (0.49, 0.4905, 0.491), (0, 600, 0)),), y_range=(0, 800))
    code = to_pgfplots([plot], str)
    assert "(0.0000,0.0000) (0.5000,0.7500) (1.0000,0.0000)" in code
    assert "ytick={0.0000,0.2500,0.5000,0.7500,1.0000}" in code
    assert "yticklabels={0,200,400,600,800}" in code
    assert "xticklabels={0.4900,0.4902," in code


def test_labels_stay_text():
    plot = Plot((Series("<script>", (0, 1), (0, 1)),), r"$\theta$", description='"><b>')
    root = fromstring(to_svg(plot))
    assert root.get("aria-label") == '"><b>'
    assert {"<script>", "θ"} <= {text.text for text in root.iter(f"{SVG}text")}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(), st.none() | st.floats()), max_size=4))
def test_any_numbers_give_finite_coordinates(points):
    xs, ys = tuple(x for x, _ in points), tuple(y for _, y in points)
    svg = to_svg(Plot((Series("", xs, ys),)))
    assert "nan" not in svg
    assert "inf" not in svg
