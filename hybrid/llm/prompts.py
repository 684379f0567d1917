"""Fills the templates in prompts/, or the user's own in their workspace."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from hybrid.errors import InputError
from hybrid.progress import log
from hybrid.storage.workspace import Workspace
from hybrid.text.cleaning import replace_surrogates

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the templates inside the package, a checkout beside it.
BUILT_IN = PACKAGE / "prompts" if (PACKAGE / "prompts").is_dir() else PACKAGE.parent / "prompts"
# The first character of a chat format's control token, such as <|im_end|> or [INST].
CONTROL_TOKEN_START = re.compile(r"<(?![\s\d])|\[(?=/?g?[A-Z_]{3})")


def quote(text: str) -> str:
    """A JSON string, which no text can close, and in which no tokenizer finds the end of a turn."""
    quoted = json.dumps(replace_surrogates(text), ensure_ascii=False)
    return CONTROL_TOKEN_START.sub(lambda start: f"\\u{ord(start[0]):04x}", quoted)


class Template:
    """Sandboxed, as a workspace may come from someone else. It must use the variable `needs`."""

    def __init__(self, name: str, workspace: Workspace, *, needs: str | None = None) -> None:
        own = workspace.root / "prompts" / f"{name}.jinja"
        self._path = own if own.is_file() else BUILT_IN / own.name
        self._needs = needs
        if self._path.resolve().parent != BUILT_IN:
            log.info("Using the prompt %s.", self._path)
        environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        try:
            self.source = self._path.read_text("utf-8-sig")
            self._template = environment.from_string(self.source)
        except TemplateSyntaxError as error:
            raise InputError(f"{self._path}, line {error.lineno}: {error.message}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{self._path}: a prompt must be saved as UTF-8") from error

    def render(self, **values: Any) -> str:
        try:
            prompt = self._template.render(values).strip()
        except Exception as error:  # A template is a program, and can fail in any way.
            raise InputError(f"{self._path}: {error}") from error
        if self._needs and values[self._needs] not in prompt:
            raise InputError(f"{self._path}: the prompt must contain {{{{ {self._needs} }}}}")
        return prompt
