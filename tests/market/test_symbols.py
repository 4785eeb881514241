import pytest

from newsjury.market.exchanges.symbols import exchange_suffix, normalize


@pytest.mark.parametrize(
    ("written", "symbol"),
    [
        *[(each, "BRK.B") for each in ("BRK.B", "BRK-B", "BRK/B", "$brk.b", "NYSE:BRK B")],
        ("BRK.A", "BRK.A"),
        ("SHOP.TO", "SHOP.TO"),
        ("TSX: SHOP", "SHOP.TO"),
        ("IDX:BBCA.JK", "BBCA.JK"),
        ("BBCA IJ", "BBCA.JK"),
        (" nvda.us ", "NVDA"),
        ("NVDA.O", "NVDA"),
        ("2330.TW", "2330.TW"),
        ("^GSPC", "^GSPC"),
    ],
)
def test_every_spelling_gives_one_symbol(written, symbol):
    assert normalize(written) == symbol


@pytest.mark.parametrize("text", ["", "12", "N/A", "CRYPTO:BTC", "Acme Inc", "../x", "A" * 50, "É"])
def test_other_text_is_no_symbol(text):
    assert normalize(text) is None


def test_a_share_class_is_no_exchange():
    assert [exchange_suffix(each) for each in ("BRK.B", "BBCA.JK", "TO")] == ["", "JK", ""]
