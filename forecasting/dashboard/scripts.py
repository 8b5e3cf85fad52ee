"""The pages' scripts and styles. This server holds them, and browsers keep them."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

ASSETS = Path(__file__).parent / "assets"
PLOTLY = "plotly.min.js"
FILES = {
    path.name: path
    for path in (
        Path(plotly.__file__).parent / "package_data" / PLOTLY,
        *sorted(ASSETS.glob("*.js")),
        *sorted(ASSETS.glob("*.css")),
    )
}
# Named after the scripts' contents, so that a browser never has to ask whether they have changed.
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in FILES.values())).hexdigest()
FOLDER = f"scripts/{_DIGEST[:12]}"


def route() -> Route:
    base = st.get_option("server.baseUrlPath").strip("/")
    return Route("/".join(["", *filter(None, [base]), FOLDER, "{name}"]), _serve)


@cache
def packed(name: str) -> bytes:
    """Streamlit would compress Plotly again for each visitor, while all the others waited."""
    return gzip.compress(FILES[name].read_bytes(), compresslevel=3)


def _serve(request: Request) -> Response:
    if not (path := FILES.get(request.path_params["name"])):
        return Response(status_code=404)
    kept = {"cache-control": "private, max-age=31536000, immutable"}
    kind = "text/css" if path.suffix == ".css" else "text/javascript"
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(path, headers=kept, media_type=kind)
    kept |= {"content-encoding": "gzip", "vary": "accept-encoding"}
    return Response(packed(path.name), headers=kept, media_type=kind)
