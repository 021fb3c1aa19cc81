"""Requests and answers: their schemas, and reading a request within its limits."""

import asyncio
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect

from adagate.labels import Label
from adagate.server.limits import Limits

_BODY_SECONDS = 30  # or a client that stops sending would hold up shutdown for ever


class TextsRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(fail_fast=True)
    users: list[str | int | None] | None = Field(None, description="One for each text.", fail_fast=True)
    products: list[str | int | None] | None = Field(None, description="One for each text.", fail_fast=True)


class PredictRequest(TextsRequest):
    min_confidence: float | None = Field(None, ge=0, le=1, description="Below it, the label is null.")
    probabilities: bool = Field(False, description="Add each label's probability.")


class ExplainRequest(TextsRequest):
    label: Label | None = Field(None, description="Give evidence for this label, not for the prediction.")


class Prediction(BaseModel):
    label: Label | list[Label] | None
    confidence: float
    probabilities: dict[str, float] | None = None


class Problem(BaseModel):
    detail: str


RequestType = TypeVar("RequestType", bound=TextsRequest)


def documentation(kind: type[TextsRequest], limits: Limits) -> dict[str, Any]:
    """A route's OpenAPI entries. FastAPI cannot infer them, since it would read a body of any size."""
    schema = kind.model_json_schema()
    schema["properties"]["texts"]["maxItems"] = limits.rows
    return {
        "openapi_extra": {
            "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}
        },
        "responses": {
            413: {"model": Problem, "description": f"The body is over {limits.body_bytes:,} bytes."},
            422: {
                "model": Problem,
                "description": f"The body is invalid, or has over {limits.rows:,} texts.",
            },
        },
    }


async def read_body(request: Request, limits: Limits) -> bytearray:
    body = bytearray()
    _check_size(int(request.headers.get("content-length", 0)), limits)
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), limits)
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, f"The body did not arrive within {_BODY_SECONDS} seconds.") from error
    return body


def parse(kind: type[RequestType], body: bytearray, limits: Limits) -> RequestType:
    try:
        asked = kind.model_validate_json(body)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        place = ".".join(map(str, first["loc"][:2]))[:80] or "The body"
        raise HTTPException(
            422, f'{place}: {first["msg"]}. Send JSON such as {{"texts": ["..."]}}.'
        ) from error
    if len(asked.texts) > limits.rows:
        raise HTTPException(
            422,
            f"There are {len(asked.texts):,} texts, and the limit is {limits.rows:,}. Send them in parts.",
        )
    return asked


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.body_bytes:
        raise HTTPException(
            413, f"The body is over the limit of {limits.body_bytes:,} bytes. Send less at once."
        )
