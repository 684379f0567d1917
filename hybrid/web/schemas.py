"""The bodies of the REST API, which are also its OpenAPI description."""

from typing import Annotated

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field

from hybrid.errors import InputError
from hybrid.records import MAX_TEXT_CHARACTERS, Neighbour, Record, Span
from hybrid.text.cleaning import replace_surrogates
from hybrid.text.language import normalise_language
from hybrid.web.limits import Limits

EXAMPLE = "Either you back the harbour wall or you want this town to drown."
Threshold = Annotated[
    float | None, Field(gt=0, le=1, description="Higher gives fewer and surer labels. Default: the model's own.")
]


class TaskRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    task: str | None = Field(None, description="One of GET /v1/tasks. Default: the first.")


class TextsRequest(TaskRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"texts": [EXAMPLE]}]})

    texts: list[str] = Field(fail_fast=True)


class PredictRequest(TextsRequest):
    lang: str | Annotated[list[str | None], Field(fail_fast=True)] | None = Field(
        None, description="The language of all the texts, or of each."
    )
    explain: bool = Field(False, description="Add scores, paths, neighbours and spans.")
    threshold: Threshold = None

    def records(self, limits: Limits) -> list[Record]:
        check_sizes(self.texts, limits)
        codes = self.lang if isinstance(self.lang, list) else [self.lang] * len(self.texts)
        if len(codes) != len(self.texts):
            raise InputError(f"lang: {len(codes)} languages for {len(self.texts)} texts")
        languages = {code: language_of(code) for code in set(codes)}
        return [
            Record(number, replace_surrogates(text), lang=languages[code])
            for number, (text, code) in enumerate(zip(self.texts, codes, strict=True), 1)
        ]


class CorrectionRequest(TaskRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": EXAMPLE, "labels": ["Black-and-white Fallacy/Dictatorship"]}]}
    )

    text: str
    labels: list[str] = Field(fail_fast=True, description="All of the text's labels; none says that it is plain.")
    lang: str | None = None


class Prediction(BaseModel):
    id: int = Field(description="The text's place in the request, from 1.")
    labels: list[str]
    status: str | None = Field(None, description="Present when something failed for this text.")
    scores: dict[str, float] | None = None
    paths: dict[str, list[list[tuple[str, float]]]] | None = None
    neighbours: list[Neighbour] | None = None
    spans: list[Span] | None = None


class Predictions(BaseModel):
    results: list[Prediction]


class Problem(BaseModel):
    detail: str


def language_of(code: str | None) -> str | None:
    return normalise_language(code, "lang") if code else None


def check_sizes(texts: list[str], limits: Limits) -> None:
    if len(texts) > limits.texts_per_request:
        raise HTTPException(413, f"texts: {len(texts):,} in one request; the limit is {limits.texts_per_request:,}")
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_TEXT_CHARACTERS:
            raise HTTPException(413, f"text {number}: {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}")
