"""The messages of Telegram Desktop's result.json."""

from collections.abc import Iterator
from typing import Any

from hybrid.progress import log


def messages(values: Iterator[Any], chat: dict[str, Any], name: str, *, among_chats: bool) -> Iterator[Any]:
    """Each message as a plain row. Service messages, such as "pinned a message", are no texts and are left out."""
    skipped = 0
    for value in values:
        kind = value.get("type") if isinstance(value, dict) and "date" in value else None
        if kind == "service":
            skipped += 1
        elif kind == "message":
            row = {key: cell for key, cell in value.items() if key != "text_entities"}
            row |= {"text": _plain_text(value.get("text")), "chat": chat.get("name")}
            if among_chats:  # Every chat numbers its messages from 1.
                row["id"] = f"{chat.get('id')}/{value.get('id')}"
            yield row
        else:
            yield value
    if skipped and not among_chats:
        log.info("%s: service messages left out: %d", name, skipped)


def _plain_text(text: Any) -> Any:
    """A text with links or formatting is a list of strings and objects."""
    if not isinstance(text, list):
        return text
    return "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in text)
