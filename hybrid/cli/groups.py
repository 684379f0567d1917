"""Options that travel together. A command takes a group as one parameter, which typer sees as its fields."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

from hybrid.cli import options

if TYPE_CHECKING:
    from hybrid.formats import ReadOptions


@dataclass(frozen=True)
class Model:
    lang: options.Lang = None
    preset: options.Preset = "fast"
    precision: options.Precision = None
    workspace: options.WorkspaceFolder = None
    adapter: options.AdapterFolder = None
    no_cache: options.NoCache = False
    translator: options.TranslateFirst = None
    llm: options.Llm = None
    llm_url: options.LlmUrl = None
    llm_budget: options.LlmBudget = 0.2

    def settings(self) -> dict[str, Any]:
        """The keyword arguments of `Detector.load`."""
        settings = asdict(self)
        settings["cache"] = not settings.pop("no_cache")
        return settings


@dataclass(frozen=True)
class Columns:
    text_column: options.TextColumn = None
    id_column: options.IdColumn = None
    encoding: options.Encoding = None

    def reading(self, lang: str | None = None) -> "ReadOptions":
        from hybrid.formats import ReadOptions

        return ReadOptions(self.text_column, self.id_column, self.encoding, lang)


def with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: own.annotation for name, own in parameters.items() if is_dataclass(own.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    spread = [
        field.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in parameters.items()
        for field in fields.get(name, {name: own}).values()
    ]

    @wraps(command)
    def gathering(**given: Any) -> None:
        gathered = {
            name: group(**{field: given.pop(field) for field in fields[name]}) for name, group in groups.items()
        }
        command(**given, **gathered)

    gathering.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gathering.__annotations__ = {field.name: field.annotation for field in spread}
    return gathering
