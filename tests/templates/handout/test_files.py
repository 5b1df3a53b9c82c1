from pathlib import Path

import pytest
from bayesproof.derive.errors import InputError
from bayesproof.templates import FailedCheckError, write_handout

MODEL = 'sections = ["model"]\nformats = ["tex", "html", "md"]\n'


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_its_own_files_are_renewed_even_after_a_windows_checkout(spec, tmp_path):
    out = tmp_path / "讲义 1"
    write_handout(spec(MODEL), out)
    before = contents(out)
    (out / "coin.tex").write_bytes(before["coin.tex"].replace(b"\n", b"\r\n"))
    write_handout(spec(MODEL), out)
    assert contents(out) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("The model", "My model"), "edited since"),
        (lambda text: text + "A remark.", "edited since"),
        (lambda _: "My notes", "did not write"),
    ],
)
def test_somebodys_work_is_overwritten_only_by_force(spec, tmp_path, change, message):
    out = tmp_path / "out"
    write_handout(spec(MODEL), out)
    (out / "coin.md").write_text(change((out / "coin.md").read_text("utf-8")), "utf-8")
    before = contents(out)
    with pytest.raises(InputError, match=message):
        write_handout(spec(MODEL + 'author = "New"'), out)
    assert contents(out) == before
    write_handout(spec(MODEL + 'author = "New"'), out, force=True)
    assert all(b"New" in content for content in contents(out).values())


def test_a_failed_check_leaves_earlier_output_alone(spec, tmp_path):
    out = tmp_path / "out"
    write_handout(spec(MODEL), out)
    before = contents(out)
    with pytest.raises(FailedCheckError):
        write_handout(spec("sections = ['x']\n[paragraphs]\nx = '$2^3 = 6$'"), out)
    assert contents(out) == before


def test_a_locked_file_undoes_the_others(spec, tmp_path, monkeypatch):
    out = tmp_path / "out"
    write_handout(spec(MODEL), out)
    before, move = contents(out), Path.replace

    def locked(self, target):
        if target.suffix == ".md":
            raise PermissionError(13, "Permission denied")
        return move(self, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="Permission denied"):
        write_handout(spec(MODEL + 'author = "New"'), out)
    assert contents(out) == before


def test_without_tex_the_other_formats_are_written(spec, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    written = write_handout(spec('sections = ["model"]'), tmp_path / "out")
    assert [path.name for path in written.paths] == ["coin.tex", "coin.html", "coin.md"]
    (warning,) = written.warnings
    assert "Overleaf" in warning.message


def test_a_missing_glyph_is_a_failure(spec, tmp_path, tex):
    with pytest.raises(InputError, match="no font has the character"):
        write_handout(spec('sections = ["model"]\nauthor = "ᚠ"'), tmp_path / "out")
    assert not (tmp_path / "out").exists()
