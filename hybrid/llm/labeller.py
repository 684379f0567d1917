"""Has an LLM label texts, and returns its answers as a score matrix like the encoder's."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from hybrid.llm.asker import Asker
from hybrid.llm.chat import Backend, Failure, Question, as_answer
from hybrid.llm.examples import Examples
from hybrid.llm.prompts import Template, quote
from hybrid.llm.replies import check_labels
from hybrid.records import Neighbour, Record
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean

FIELD = "labels"
ANSWER_TOKENS = 200
# These two keep a prompt within the 4,096 tokens that Ollama allows by default.
MOST_CANDIDATES = 60
PIECE = re.compile(r".{1,2000}(?:\s|\Z)|.{2000}", re.DOTALL)

FindNeighbours = Callable[[Sequence[Record]], list[list[Neighbour]]]


class Labeller:
    def __init__(self, task: Task, backend: Backend, workspace: Workspace, *, cache: bool) -> None:
        self.task = task
        self.asker = Asker(backend, cache=cache, check_identity=task.fingerprint)
        self._system = Template("classify.system", workspace)
        self._user = Template("classify.user", workspace, needs="text")
        self._examples = Examples(task)
        self._outputs = np.flatnonzero(task.is_leaf | task.output_ancestors)

    def label(
        self,
        texts: Sequence[str],
        neighbours: Sequence[Sequence[Neighbour]] | None = None,
        scores: np.ndarray | None = None,
        *,
        out_of: int | None = None,
    ) -> tuple[np.ndarray, list[Failure | None]]:
        """Texts x nodes, true for the labels given and their ancestors, and why a text has no answer.

        A long text is asked about in pieces. It has the labels of them all, and fails if any of them does.
        """
        questions = [
            self.questions(text, neighbours[row] if neighbours else (), None if scores is None else scores[row])
            for row, text in enumerate(texts)
        ]
        subject = f"{len(texts):,} of {out_of:,} texts" if out_of else f"{len(texts):,} texts"
        flat = [question for pieces in questions for question in pieces]
        answers = iter(self.asker.ask(flat, lambda _, value: check_labels(self.task, value), subject))
        label_sets, failures = [], []
        for pieces in questions:
            own = list(islice(answers, len(pieces)))
            failure = next((answer for answer in own if isinstance(answer, Failure)), None)
            label_sets.append([] if failure else [label for answer in own for label in answer])
            failures.append(failure)
        return self.task.matrix(label_sets), failures

    def questions(
        self, text: str, neighbours: Sequence[Neighbour] = (), scores: np.ndarray | None = None
    ) -> list[Question]:
        candidates = self._candidates(scores)
        labels = [
            {"name": node, "definition": self.task.labels[node].definition, "is_leaf": self.task.is_leaf[column]}
            for node, column in candidates.items()
        ]
        system = self._system.render(task=self.task.name, labels=labels)
        return [
            Question(system, self._user_prompt(piece, neighbours), FIELD, tuple(candidates), ANSWER_TOKENS)
            for piece in PIECE.findall(clean(text))
        ]

    def _candidates(self, scores: np.ndarray | None) -> dict[str, int]:
        """Every label that the task may output, or of a large task those that the encoder finds likeliest."""
        columns = self._outputs
        if scores is not None:
            columns = np.sort(columns[np.argsort(-scores[columns], kind="stable")[:MOST_CANDIDATES]])
        return {self.task.nodes[column]: int(column) for column in columns}

    def _user_prompt(self, text: str, neighbours: Sequence[Neighbour]) -> str:
        examples = [
            {"text": quote(example), "answer": as_answer(FIELD, labels)}
            for example, labels in self._examples.choose(text, neighbours)
        ]
        return self._user.render(text=quote(text), examples=examples)
