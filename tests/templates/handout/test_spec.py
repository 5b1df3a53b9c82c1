from dataclasses import replace

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.templates import build_handout, is_spec, read_spec

EXAMPLE = 'sections = ["example"]\n'


@pytest.mark.parametrize(
    ("more", "place", "message"),
    [
        ('langauge = "en"', 4, "unknown key 'langauge'; did you mean 'language'?"),
        ('\nlanguage = "zh-hant"', 5, "did you mean 'zh-Hant'?"),
        ('sections = [\n"model",\n"postrior"]', 6, "did you mean 'posterior'?"),
        ("[exercises]\nseed = 1\nvarients = 3", 6, "did you mean 'variants'?"),
        ('[exercises]\nlanguage = "en"', 5, "belongs above the first [table]"),
        ("[exercises]\nvariants = 100000", 5, "must be from 1 to 200"),
        ("level = 95", 4, "between 0 and 1"),
        ("author = 3", 4, "must be text in quotes"),
        ("data = { k = true }", 4, "must be a number"),
        ('data = "gone.csv"', 4, "does not exist"),
        ('[paragraphs]\nlost = "Hello"', 5, "has no place"),
        ('sections = ["x"]\n[paragraphs]\nx = "$\\theta$"', 6, "'single quotes'"),
        (EXAMPLE + 'data = { n = 3, k = 1 }\npriors = [\n"Beta(-1, 2)"]', 7, "Beta(-1, 2)"),
        (EXAMPLE + 'data = { n = 3, k = 1 }\npriors = ["Betta(1, 2)"]', 6, "Beta"),
        (EXAMPLE + "data = { a = 1, b = 1, n = 3, k = 4 }", 5, "4"),
        (EXAMPLE + 'priors = ["phi ~ Beta(1, 2)"]', 5, "no prior of the model"),
        (EXAMPLE, 4, "it needs numbers"),
        ('sections = ["tail"]', 4, "needs a 'threshold'"),
    ],
)
def test_a_bad_spec_gets_one_line_with_its_place(spec, more, place, message):
    path = spec(more)
    with pytest.raises(InputError) as refusal:
        build_handout(path)
    assert str(refusal.value).startswith(f"{path}:{place}: ")
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("handout = 2\nnovelty = 1", "format version 1 only"),
        ('title = "x"', "format version is missing"),
        ("handout = 1\ntitle = ", "not valid TOML"),
        ('handout = 1\ntitle = "x"', "'model' is missing"),
    ],
)
def test_a_file_that_is_no_spec_is_refused(spec, text, message):
    with pytest.raises(InputError, match=message):
        read_spec(spec(head=text))


def test_a_spec_saved_on_windows_reads_the_same(spec):
    path = spec("data = { n = 3, k = 3, a = 0.1 }\n")
    clean = read_spec(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_spec(path) == clean
    assert clean.data["a"] == ("0.1",)
    assert is_spec(path)


def test_another_encoding_has_to_be_named(spec):
    path = spec('author = "讲师"')
    clean = read_spec(path)
    path.write_bytes(path.read_text("utf-8").encode("gbk"))
    with pytest.raises(InputError, match="--encoding"):
        read_spec(path)
    assert read_spec(path, "gbk") == replace(clean, encoding="gbk")


def test_other_toml_files_are_no_specs(spec):
    assert not is_spec(spec(head="[project]\nname = 'x'"))
