import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from hybrid.formats import read_labelled


def test_values_are_plain_and_pictures_stay_behind(memes):
    columns = {
        "id": [2**62 + 1, 2],
        "Content": ["Liar", None],
        "labels": [["smears"], []],
        "date": [datetime.date(2024, 3, 1)] * 2,
        "share": [float("nan"), 0.5],
        "image": [{"bytes": b"\x89PNG"}] * 2,
    }
    pq.write_table(pa.table(columns), "a.parquet", row_group_size=1)
    first, second = read_labelled("a.parquet", memes)
    assert (first.id, first.text, first.labels) == (2**62 + 1, "Liar", ("Smears",))
    assert first.columns == {"date": "2024-03-01", "share": None}
    assert (second.status, second.origin) == ("no text", "a.parquet, row 2")


def test_bad_input_no_text_column(refused):
    pq.write_table(pa.table({"words": ["a"]}), "a.parquet")
    refused("a.parquet", "no text column.*'words'")


def test_bad_input_cut_off(save, refused):
    pq.write_table(pa.table({"text": ["a"]}), "a.parquet")
    refused(save("a.parquet", Path("a.parquet").read_bytes()[:-20]), "cannot be read as Parquet")
