"""A program that was written against any release keeps working."""

import pytest

from tests.compatibility import public_names


@pytest.fixture(scope="module")
def current():
    return public_names.current()


def test_no_name_that_was_promised_is_gone(current):
    assert sorted(public_names.promised() - current) == []


def test_every_public_name_is_on_the_list_of_promises(current):
    assert sorted(current - public_names.promised()) == [], "run `make generate`"
