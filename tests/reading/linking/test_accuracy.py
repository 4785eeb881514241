from tests.support.data import REAL_DATA, needs_real_data
from training.evaluate_linking import linking_scores


@needs_real_data
def test_links_agree_with_publishers_tags_on_the_held_out_half():
    precision, recall = linking_scores(REAL_DATA)
    assert precision >= 0.90
    assert recall >= 0.80
