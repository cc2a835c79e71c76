"""The base of everything in a saved file."""

from pydantic import BaseModel, ConfigDict


class PlainData(BaseModel):
    """Checked when it is read, since a file may have been edited or cut short."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
