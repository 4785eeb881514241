"""An invented market and its news, for the demo, tests and benchmarks. A seed fixes everything."""

from newsjury_embedded.synthetic.companies import Character
from newsjury_embedded.synthetic.market import Market, generate_market
from newsjury_embedded.synthetic.news import dated_news, stories

__all__ = ["Character", "Market", "dated_news", "generate_market", "stories"]
