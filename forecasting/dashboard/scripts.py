"""The scripts behind live charts and sliders. This server holds them, and browsers keep them."""

import hashlib
from pathlib import Path

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

ASSETS = Path(__file__).parent / "assets"
FILES = {
    path.name: path
    for path in (
        Path(plotly.__file__).parent / "package_data" / "plotly.min.js",
        ASSETS / "chart.js",
        ASSETS / "chart-theme.js",
        ASSETS / "sliders.js",
        *sorted(ASSETS.glob("print*")),
    )
}
# Named after the scripts' contents, so that a browser never has to ask whether they have changed.
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in FILES.values())).hexdigest()
FOLDER = f"scripts/{_DIGEST[:12]}"


def route() -> Route:
    base = st.get_option("server.baseUrlPath").strip("/")
    return Route("/".join(["", *filter(None, [base]), FOLDER, "{name}"]), _serve)


async def _serve(request: Request) -> Response:
    if not (path := FILES.get(request.path_params["name"])):
        return Response(status_code=404)
    kept = {"cache-control": "private, max-age=31536000, immutable"}
    kind = "text/css" if path.suffix == ".css" else "text/javascript"
    return FileResponse(path, headers=kept, media_type=kind)
