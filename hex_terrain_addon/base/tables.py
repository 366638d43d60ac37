"""Tables of records, such as the styles and the formats. Code asks a record what to do, and never compares its name."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Protocol, TypeVar

_PACKAGE = __name__.rsplit(".", 2)[0]


class Record(Protocol):
    @property
    def name(self) -> str: ...


class Described(Protocol):
    @property
    def help(self) -> str: ...


RecordType = TypeVar("RecordType", bound=Record)


class Table(dict[str, RecordType]):
    """Records by name, in the order in which they are offered."""

    def __init__(self, *records: RecordType) -> None:
        super().__init__((record.name, record) for record in records)

    def add(self, record: RecordType) -> None:
        self[record.name] = record


class Descriptions(Mapping[str, str]):
    """A setting's choices. They follow the table, so a record that is added later is offered too."""

    def __init__(self, table: Mapping[str, Described]) -> None:
        self._table = table

    def __getitem__(self, name: str) -> str:
        return self._table[name].help

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


def load(reference: str) -> object:
    """Import what "module:name" refers to. A leading dot stands for this package.

    A record names its code in this way so that enabling the add-on need not import that code, or numpy.
    """
    module, _, name = reference.partition(":")
    return getattr(import_module(module, _PACKAGE), name)
