from fractions import Fraction

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.verify.derivation import read_columns, table
from hypothesis import given, settings
from hypothesis import strategies as st

MODEL = ["r ~ Gamma(2, rate=1)", "x[i] ~ Poisson(r*t[i])"]
EXPECTED = {"x": [3, 0], "t": [Fraction(3, 2), Fraction(-1, 4)]}


def read(folder, content, **options):
    path = folder / "計數 table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_columns(path, MODEL, **options)


@pytest.mark.parametrize(
    "content",
    [
        "x,t\n3,1.5\n0,-0.25\n",
        "\ufeffx,t\r\n3,1.5\r\n0,-0.25",
        "x,t\r3,1.5\r0,-0.25\r",
        "x;t\n3;1,5\n0;-0,25\n",
        "x\tt\n3\t1.5\n0\t-0.25\n",
        'x,t\n"3","1,5"\n"0","-0,25"\n',
        "Counts of x, by site\n\nsite,x,t\nA,3,1.5\n,,\n\nB,0,-0.25\n,,\n",
        "sep=;\nX;T\n3;1.5\n0;-0.25\n",
        " x , t ,\n 3.0 ,150%,\n0,-2.5E-01,\n",
        "ｘ,ｔ\n３,\u00a0１．５\n0,−0.25\n",
        'r,note,t,x\n9,"two\nlines",1.5,3\n9,"a, b",-0.25,FALSE\n',
    ],
)
def test_files_as_spreadsheets_save_them(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,t\n", "no values"),
        ("count,time\n1,2\n", "no column is headed x or t; it has count, time"),
        ("x,t\n1,2\n\n,3\n", r"csv:4: column x: the cell is empty"),
        ("x,t\n1,2\n2,NA\n", r"csv:3: column t: .*NA"),
        ("x,t\n1,2,5\n", r"csv:2: the row has more cells"),
        ("x,x\n1,2\n", "two columns are headed x"),
        ('x,t\n1,"1,250"\n', "--decimal"),
        ("x;t\n1;1.250\n", "--decimal"),
        ("x;t\n1;1,5\n2;2.5\n", "decimal point"),
        ("x,t\n1,3/4\n", "date"),
        ("site,x\nA,1\nTotal,1\n", "csv:3: the row 'Total'"),
        ("x\n1\n".encode("utf-16"), "not UTF-8 text.*--encoding"),
        ("地點,x\n甲,1\n".encode("big5"), "not UTF-8 text.*--encoding"),
        (b"PK\x03\x04\x14", "save the sheet as CSV"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_the_decimal_mark_settles_thousands(tmp_path):
    assert read(tmp_path, 'x\n"1,250"\n', mark=".") == {"x": [1250]}
    assert read(tmp_path, "x\n1,250\n", mark=",") == {"x": [Fraction(5, 4)]}


def test_another_encoding(tmp_path):
    assert read(tmp_path, "地點,x\n甲,1\n".encode("big5"), encoding="big5") == {"x": [1]}


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "LARGEST_FILE", 5)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path, "x\n1\n2\n3\n")


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.decimals(-999, 999, places=2), min_size=1), st.sampled_from([",.", ";,", "\t."]))
def test_numbers_come_back_exactly(tmp_path_factory, values, style):
    rows = [f"a{style[0]}{value}".replace(".", style[1]) for value in values]
    found = read(tmp_path_factory.mktemp("table"), "\n".join([f"site{style[0]}x", *rows]))
    assert found == {"x": [Fraction(value) for value in values]}
