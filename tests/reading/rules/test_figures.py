import pytest

from newsjury.reading.figures import figures_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("shares plunge 12.5%", [("price_move", -12.5, "%")]),
        ("Acme raises dividend by 10%", [("percent", 10, "%")]),
        ("quarterly profit falls 19 percent", [("profit_change", -19, "%")]),
        ("EPS $1.18 beats $1.11 estimate", [("eps", 1.18, "USD"), ("estimate", 1.11, "USD")]),
        ("EPS of $(0.15)", [("eps", -0.15, "USD")]),
        ("EPS of -$0.15 misses by $0.02", [("eps", -0.15, "USD"), ("surprise", -0.02, "USD")]),
        ("sees €5.1-5.4B", [("guidance", 5.1e9, "EUR"), ("amount", 5.4e9, "EUR")]),
        ("sees $5.1B-$5.3B", [("guidance", 5.1e9, "USD"), ("amount", 5.3e9, "USD")]),
        ("lifts its target by $20", [("amount", 20, "USD")]),
        ("spins off $3 billion consumer arm", [("amount", 3e9, "USD")]),
        ("buys a rival for $2 billion", [("deal_size", 2e9, "USD")]),
        ("target raised to $150 from $130", [("price_target", 150, "USD"), ("amount", 130, "USD")]),
        ("to buy a rival in €4.2bn deal", [("deal_size", 4.2e9, "EUR")]),
        ("fined 1,200 million euros", [("fine", 1.2e9, "EUR")]),
        ("cuts rates by 25 bps to 3.5%", [("rate_change", 25, "bp"), ("rate", 3.5, "%")]),
        ("imposes 25% tariffs", [("tariff", 25, "%")]),
        ("adds 254,000 jobs", [("jobs", 254_000, "jobs")]),
        ("Q3 2024 results for the 737 on 10/15", []),
    ],
)
def test_a_figure_is_named_by_the_words_around_it(text, expected):
    assert [(each.name, each.value, each.unit) for each in figures_in(text)] == expected
