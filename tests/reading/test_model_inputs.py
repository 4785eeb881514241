import pytest

from newsjury.reading.model.classifier import SHIPPED
from newsjury.reading.model.files import TOKENIZER
from newsjury.reading.model.inputs import MAX_TOKENS, Vocabulary, split_words


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(SHIPPED / TOKENIZER)


def test_words_are_folded_but_keep_their_places_in_the_text():
    text = "“Straße AG” – down 3.5% https://example.com/x"
    assert [(word.text, text[word.start : word.end]) for word in split_words(text)] == [
        ("strasse", "Straße"),
        ("ag", "AG"),
        ("-", "–"),
        ("down", "down"),
        ("5", "3.5"),
        ("%", "%"),
    ]


def test_the_network_cannot_tell_one_cashtag_from_another(vocabulary):
    first, second = (vocabulary.encode(split_words(f"{tag} rises")) for tag in ("$AA", "$BRK.B"))
    assert first.ids == second.ids


def test_a_target_averages_its_own_tokens_alone(vocabulary):
    whole, target = vocabulary.encode(split_words("the red house fell")).pooling([(4, 13)])
    assert whole.tolist() == pytest.approx([1 / 5] * 5)
    assert target.tolist() == [0, 0, 0.5, 0.5, 0]


def test_a_long_text_is_cut_and_a_target_beyond_the_cut_is_unread(vocabulary):
    encoded = vocabulary.encode(split_words("word " * 200))
    assert len(encoded.ids) == MAX_TOKENS
    assert not encoded.pooling([(995, 999)])[1].any()
