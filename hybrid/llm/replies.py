"""Finds the answer in a reply. Every reply is checked, since servers may ignore the schema without saying so."""

import json
import re
from typing import Any

from hybrid.llm.chat import Failure, NoAnswerError
from hybrid.taxonomy import Task

REFUSAL = re.compile(
    r"\W*(sorry\b|as an ai\b|i(['’]m| am) (sorry|unable|not able)|i (can['’]?t|cannot|won['’]t|will not|apologi[sz]e))",
    re.IGNORECASE,
)


def read_field(reply: str, field: str) -> Any:
    """The value of `field` in the reply's one JSON object, whatever thinking, fence or remarks surround it."""
    spoken = reply if reply.lstrip().startswith("{") else reply.rpartition("</think>")[2]
    spoken = spoken.strip()
    if not spoken or spoken.startswith("<think>"):
        raise NoAnswerError(Failure.EMPTY)
    # A refusal that goes on to give an empty list is still a refusal.
    if REFUSAL.match(spoken):
        raise NoAnswerError(Failure.REFUSED)
    try:
        return json.loads(spoken[spoken.index("{") : spoken.rindex("}") + 1], strict=False)[field]
    except (ValueError, KeyError, RecursionError):
        raise NoAnswerError(Failure.MALFORMED) from None


def check_labels(task: Task, value: Any) -> list[str]:
    """One invented label spoils the answer: dropping it could turn a finding into "no techniques"."""
    if not isinstance(value, list):
        raise NoAnswerError(Failure.MALFORMED)
    nodes = [node for name in value if isinstance(name, str) and (node := task.find(name))]
    if len(nodes) < len(value):
        raise NoAnswerError(Failure.MALFORMED)
    return list(dict.fromkeys(nodes))
