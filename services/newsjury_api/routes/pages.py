"""The routes outside `/v1`: the dashboard and the probes."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from newsjury.runtime.service.health import probe
from newsjury_api.backend import Mode, UsesBackend
from newsjury_api.middleware import PROBES

DASHBOARD = Path(__file__).parents[1] / "dashboard"
READING = ["GET", "HEAD"]
"""Uptime monitors and `wget --spider` ask with HEAD."""

BANNERS: dict[Mode, str] = {
    "live": "",
    "synthetic": "Synthetic data: companies, prices and news are invented.",
    "replay": "Replay of your files: past signals, not a live market.",
}


def add_to(app: FastAPI) -> None:
    page = (DASHBOARD / "index.html").read_text(encoding="utf-8")

    @app.api_route("/", methods=READING, include_in_schema=False)
    async def dashboard(backend: UsesBackend) -> HTMLResponse:
        """The banner is part of the page, so no screen can appear without it."""
        mode = backend.mode
        return HTMLResponse(page.replace("{mode}", mode).replace("{banner}", BANNERS[mode]))

    async def answer_probe(backend: UsesBackend, request: Request) -> Response:
        status, content_type, body = probe(backend.context.health, request.scope["path"])
        return Response(body, status, media_type=content_type)

    for path in PROBES:
        app.add_api_route(path, answer_probe, methods=READING, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=DASHBOARD / "static"))
