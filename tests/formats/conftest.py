from pathlib import Path

import pytest

from hybrid.errors import InputError
from hybrid.formats import ReadOptions, open_source
from hybrid.taxonomy import load_task


@pytest.fixture(scope="session")
def memes():
    return load_task("memes")


@pytest.fixture(scope="session")
def news():
    return load_task("news")


@pytest.fixture
def save():
    """Writes a file into the test's working folder, with its line ends as given."""

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    return lambda path, **options: list(open_source(path, ReadOptions(**options)).records())


@pytest.fixture
def pairs(read):
    return lambda path, **options: [(record.id, record.text) for record in read(path, **options)]


@pytest.fixture
def texts(read):
    return lambda path, **options: [record.text for record in read(path, **options)]


@pytest.fixture
def refused(read):
    """Checks that reading gives one line, which names the file and matches `cause`."""

    def check(path, cause, **options):
        with pytest.raises(InputError, match=cause) as raised:
            read(path, **options)
        assert str(path) in str(raised.value)
        assert str(raised.value).isprintable()

    return check
