"""Whether a company's name is only a piece of another name: of a firm, a fund or a person."""

from newsjury.market.companies.builtin import Listing
from newsjury.reading.linking.words import WORD_LISTS, Words, any_of, english, folded_words

_STEM_LETTERS = 3
"""This many shared letters show that "Bank" and "Bancshares" are one industry."""
_MAX_FUND_WORDS = 8


def names_another_industry(words: Words, stop: int, company: Listing | None, *tables: str) -> bool:
    """The "Network" of "Celsius Network", unless the company's name or industry has it too."""
    word = words.at(stop)
    if word not in any_of(*tables) or words.gaps[stop] != " " or words.raw[stop].islower():
        return False
    if company is None or word in WORD_LISTS["name endings"]:
        return False
    own = folded_words(f"{company.name} {company.industry or ''}")
    # "Acme Inc" with no industry may well be in this industry.
    is_known = not any_of("legal forms", "name endings").issuperset(own[1:])
    return is_known and not any(word[:_STEM_LETTERS] in each for each in own)


def starts_a_fund(words: Words, stop: int) -> bool:
    """As in "Acme High Income Fund declares a dividend", which is not Acme's dividend."""
    for at in range(stop, min(stop + _MAX_FUND_WORDS, len(words.raw) - 1)):
        if words.gaps[at] not in (" ", "-") or words.raw[at].islower():
            return False
        if words.lower[at] in WORD_LISTS["funds"]:
            return at > stop and words.gaps[at + 1] == " " and words.raw[at + 1].islower()
        if words.lower[at] in any_of("company verbs", "minor words", "articles"):
            return False
    return False


def ends_another_name(words: Words, first: int) -> bool:
    """The "Equity" of "Crestwood Equity": it follows a name, or any capital in sentence case."""
    if follows_a_name(words, first):
        return True
    return (
        _follows_a_capital(words, first)
        and not words.opens_clause(first - 1)
        and words.capitals_matter(first)
    )


def follows_a_name(words: Words, first: int) -> bool:
    """As in "Jane Roe" and "Jane Q. Roe", and not in "Finnish Acme" or "Toymaker Acme"."""
    if first > 1 and words.gaps[first] == ". " and words.gaps[first - 1] == " ":
        return len(words.raw[first - 1]) == 1 and words.lower[first - 2] in english().proper
    before = words.before(first)
    return (
        _follows_a_capital(words, first)
        and before not in english().common
        and not (before in WORD_LISTS["places"] or before.endswith("maker"))
        and not words.gaps[first - 1].endswith("$")
    )


def _follows_a_capital(words: Words, first: int) -> bool:
    before = words.before(first)
    return (
        bool(before)
        and words.raw[first - 1][0].isupper()
        and not words.is_possessive(first - 1)
        and before not in any_of("minor words", "articles", "leads to a name")
    )
