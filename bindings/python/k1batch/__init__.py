"""secp256k1 signature checks in batches, on a GPU or the CPU, with libsecp256k1's verdicts."""

from k1batch._columns import BytesColumn, NumberColumn
from k1batch._context import Context
from k1batch._native import version as _version
from k1batch._results import Error, Groups, Info, Reason, Recovered, Senders, Verdicts

__version__ = _version()
__all__ = [
    "BytesColumn",
    "Context",
    "Error",
    "Groups",
    "Info",
    "NumberColumn",
    "Reason",
    "Recovered",
    "Senders",
    "Verdicts",
]
