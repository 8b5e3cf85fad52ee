"""The pages' scripts and styles. This server holds them, and browsers keep them."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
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
# The end of Plotly's bundle: `Plotly.register([bar(), box(), heatmap(), ...])`, with short names.
_REGISTERING = re.compile(rb"\.register\(\[((?:[\w$]+\(\),?){30,})\]\)")


def route() -> Route:
    base = st.get_option("server.baseUrlPath").strip("/")
    return Route("/".join(["", *filter(None, [base]), FOLDER, "{name}"]), _serve)


@cache
def source(name: str) -> bytes:
    """Plotly would take a second to start all its kinds of trace, so `chart.js` picks its own."""
    text = FILES[name].read_bytes()
    if name != PLOTLY:
        return text
    return _REGISTERING.sub(lambda found: b".unstarted=[%s]" % found[1].replace(b"()", b""), text)


@cache
def _packed(name: str) -> bytes:
    """Streamlit would compress Plotly again for each visitor, while all the others waited."""
    return gzip.compress(source(name), compresslevel=3)


def _serve(request: Request) -> Response:
    if (name := request.path_params["name"]) not in FILES:
        return Response(status_code=404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    is_far = request.url.hostname != "localhost"  # on one machine, compressing only takes time
    packs = is_far and "gzip" in request.headers.get("accept-encoding", "")
    headers = {
        "cache-control": "private, max-age=31536000, immutable",
        "content-encoding": "gzip" if packs else "identity",  # Streamlit leaves either alone
        "vary": "accept-encoding",
    }
    return Response(_packed(name) if packs else source(name), headers=headers, media_type=kind)
