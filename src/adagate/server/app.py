"""The routes."""

import asyncio
import base64
import hashlib
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import create_model
from pydantic_core import to_json

import adagate
from adagate.analysis.explanation import Explanation
from adagate.analysis.pages import render
from adagate.errors import AdagateError
from adagate.runtime.model import Model
from adagate.server.limits import Limits
from adagate.server.messages import (
    ExplainRequest,
    Prediction,
    PredictRequest,
    documentation,
    parse,
    read_body,
)

# Up to here, predicting takes less time than handing the work to a thread would.
_INLINE_BYTES = 2048

_Predictions = create_model("Predictions", predictions=list[Prediction])
_Explanations = create_model("Explanations", explanations=list[Explanation])


def create_app(model: Model, *, limits: Limits | None = None, min_confidence: float | None = None) -> FastAPI:
    """`min_confidence` holds for requests that set none."""
    limits = limits or Limits()
    explain_limits = limits.for_explaining()
    inline_bytes = 0 if model.is_transformer else _INLINE_BYTES
    manifest = model.manifest
    about = {
        "preset": manifest.preset,
        "task": manifest.task,
        "labels": model.labels,
        "roles": manifest.roles,
    }
    page, policy = render("playground.html", **about), _content_policy(render("playground.js"))

    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="adagate", version=adagate.__version__, docs_url=None, redoc_url=None)

    @app.post("/predict", response_model=_Predictions, **documentation(PredictRequest, limits))
    async def predict(request: Request) -> Response:
        """A label and its confidence for each text."""
        body = await read_body(request, limits)

        def answer() -> Response:
            return _predictions(model, parse(PredictRequest, body, limits), min_confidence)

        return answer() if len(body) <= inline_bytes else await asyncio.to_thread(answer)

    @app.post("/explain", response_model=_Explanations, **documentation(ExplainRequest, explain_limits))
    async def explain(request: Request) -> Response:
        """Each word's evidence. With `Accept: text/html`, the answer is the cards that the page shows."""
        asked = parse(ExplainRequest, await read_body(request, explain_limits), explain_limits)
        return await asyncio.to_thread(
            _explanations, model, asked, request.headers.get("accept") == "text/html"
        )

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """The server is up, and this is its model."""
        return {"status": "ok", **about}

    @app.get("/", include_in_schema=False)
    async def playground() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    @app.exception_handler(AdagateError)
    async def refuse(_: Request, error: AdagateError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 422)

    return app


def _predictions(model: Model, asked: PredictRequest, default_threshold: float | None) -> Response:
    threshold = default_threshold if asked.min_confidence is None else asked.min_confidence
    found = model.classify(asked.texts, asked.users, asked.products, min_confidence=threshold)
    pairs = zip(found.labels.tolist(), found.confidence.tolist(), strict=True)
    rows = [{"label": label, "confidence": confidence} for label, confidence in pairs]
    if asked.probabilities:
        for row, chances in zip(rows, found.probabilities.tolist(), strict=True):
            row["probabilities"] = dict(zip(model.labels, chances, strict=True))
    return _json({"predictions": rows})


def _explanations(model: Model, asked: ExplainRequest, as_html: bool) -> Response:
    found = model.explain(asked.texts, asked.users, asked.products, label=asked.label)
    if as_html:
        return HTMLResponse(render("cards.html", explanations=found))
    return _json({"explanations": [explanation.to_dict() for explanation in found]})


def _json(content: Any) -> Response:
    return Response(to_json(content), media_type="application/json")


def _content_policy(script: str) -> str:
    """A second guard behind escaping: the page runs its one script, and talks only to this server."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )
