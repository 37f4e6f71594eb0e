import itertools

import pytest

from support.designs import Design


@pytest.fixture
def design(flow, tmp_path):
    count = itertools.count()
    return lambda *arguments: Design(tmp_path / str(next(count)), *arguments)
