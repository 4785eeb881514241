import pytest

from newsjury.reading.text.markup import plain_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Orders <b>fell</b>.</p><p>Shares too.</p>", "Orders fell. Shares too."),
        ("<script>steal()</script><style>p{}</style>Seen", "Seen"),
        ("AT&amp;T", "AT&T"),
        ("&lt;p&gt;AT&amp;amp;T&lt;/p&gt;", "AT&T"),
        ("<![CDATA[Acme <i>rises</i>]]>", "Acme rises"),
        ("Ac\u200bme\u00a0\u202erises\x00\n now", "Acme rises now"),
        ("Nestle\u0301", "Nestlé"),
        ("\x1b[32mAcme\x1b[0m rises", "Acme rises"),
    ],
)
def test_markup_and_invisible_characters_go(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    "text", ["P/E <10 and yield >4%", "Acme <ACME.O> rises", "R&D&reg costs", "?a=1&copy=2"]
)
def test_text_that_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


def test_endless_nesting_is_cut_off():
    assert plain_text("<div>Start" + "<div>" * 100_000 + "End") == "Start"
