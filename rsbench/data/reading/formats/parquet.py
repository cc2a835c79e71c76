"""Parquet, with the `parquet` extra."""

import numpy as np

from rsbench.data.reading.formats import parsing
from rsbench.data.reading.grid import TypedGrid, tidy
from rsbench.data.reading.limits import check_shape, check_size
from rsbench.data.reading.options import ReadOptions
from rsbench.errors import InputError


def read(data: bytes, options: ReadOptions) -> TypedGrid:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError("Parquet needs an extra: in rsbench's folder, pip install '.[parquet]'") from None

    with parsing("Parquet"):
        file = pq.ParquetFile(pa.BufferReader(data))
        facts = file.metadata
        check_shape(facts.num_rows, facts.num_columns)
        check_size(sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups)), len(data))
        # pandas stores its row labels as a last column, which would pass for the class.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        fields = sorted(file.schema_arrow, key=lambda field: field.name not in index)
        fields = [field for field in fields if not field.name.startswith("__index_level_")]
        if nested := [field.name for field in fields if pa.types.is_nested(field.type)]:
            raise InputError(f"column {nested[0]!r} holds lists or records; save it with one value to a cell")
        frame = file.read([field.name for field in fields]).to_pandas(ignore_metadata=True)
        arrays = [
            cells.to_numpy()
            if cells.dtype.kind in "fiu"
            else cells.astype(object).where(cells.notna()).to_numpy()
            for _, cells in frame.items()
        ]
    return TypedGrid(
        described="Parquet",
        numbers=np.arange(1, len(frame) + 1),
        arrays=arrays,
        names=[tidy(name) for name in frame.columns],
        nominal=[i for i, dtype in enumerate(frame.dtypes) if dtype == "category"],
    )
