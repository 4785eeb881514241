import pytest

from newsjury.providers.back_off import back_off


@pytest.mark.parametrize(("failures", "least"), [(1, 60), (2, 120), (5, 960), (5_000, 3_600)])
def test_the_wait_doubles_with_jitter_up_to_its_ceiling(failures, least):
    waits = {back_off(failures, 60, 3_600, 0) for _ in range(20)}
    assert len(waits) > 1
    assert least <= min(waits) <= max(waits) <= 1.5 * least


def test_the_wait_is_never_shorter_than_the_server_asked_for():
    assert back_off(1, 60, 3_600, 7_200) == 7_200
