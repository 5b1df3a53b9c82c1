from string import Formatter

import pytest
from bayesproof.derive.vocabulary import Absence, Rule
from bayesproof.templates.handout.wording import LANGUAGES, messages


def places(language):
    return {
        (table, key): {name for _, name, _, _ in Formatter().parse(text) if name}
        for table, entries in messages(language).items()
        for key, text in entries.items()
        if table not in ("font", "rule", "absence")
    }


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_a_translation_is_complete(language):
    assert places(language) == places("en")
    assert messages(language)["rule"].keys() >= {rule.value for rule in Rule}
    assert messages(language)["absence"].keys() >= {absence.value for absence in Absence}


def test_each_region_has_its_own_terms():
    mainland, taiwan = ("概率", "似然", "方差", "数据"), ("機率", "概似", "變異數", "資料")
    for language, own, foreign in (("zh-Hans", mainland, taiwan), ("zh-Hant", taiwan, mainland)):
        text = str(messages(language))
        assert all(term in text for term in own)
        assert not any(term in text for term in foreign)
