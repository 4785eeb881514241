"""An invented market and its news, for the demo, tests and benchmarks. A seed fixes everything."""

from newsjury_embedded.synthetic.companies import CAST, SOURCE, Character, InventedCompany
from newsjury_embedded.synthetic.market import Market, generate_market
from newsjury_embedded.synthetic.news import dated_news, stories

__all__ = [
    "CAST",
    "SOURCE",
    "Character",
    "InventedCompany",
    "Market",
    "dated_news",
    "generate_market",
    "stories",
]
