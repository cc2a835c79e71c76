import pandas as pd
import pytest

from rsbench.data.reading.files import read_dataset


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or a DataFrame as a file. `named=False` saves a DataFrame without its header."""

    def read(content, name="table.csv", named=True, **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False, header=named)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, **options)

    return read
