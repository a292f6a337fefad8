"""One finding of `ambient doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnosis:
    status: Literal["ok", "warning", "failed"]
    what: str
    mend: str = ""
