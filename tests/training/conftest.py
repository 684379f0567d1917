import pytest

from hybrid.formats import read_labelled
from hybrid.taxonomy import load_task


@pytest.fixture(scope="session")
def tickets(examples):
    return load_task(examples / "tickets/tickets.toml")


@pytest.fixture(scope="session")
def ticket_records(examples, tickets):
    return read_labelled(examples / "tickets/train.jsonl", tickets)
