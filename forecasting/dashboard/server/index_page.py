"""Streamlit's one HTML page, with Loadscope's scripts and styles added.

What a run sends comes too late to see Streamlit open its socket, and is sent again at every move.
"""

from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.file_util import get_static_dir

from forecasting.dashboard.scripts import FOLDER, PLOTLY

# Streamlit fetches an element's script when it first meets one. These are Home's.
ELEMENTS = (
    "BidiComponent", "Button", "DownloadButton", "FileUploader", "Html", "ImageList", "PageLink",
    "Progress", "Selectbox",
)  # fmt: skip
_EARLY = " ".join(
    f"static/js/{path.name}"
    for path in Path(get_static_dir(), "static", "js").glob("*.js")
    if path.name.partition(".")[0] in ELEMENTS
)
ADDITIONS = {
    "</title>": "</title>"
    f'<script type="module" src="./{FOLDER}/page.js" data-early="{_EARLY}"></script>'
    f'<link rel="modulepreload" href="./{FOLDER}/{PLOTLY}">',
    # After Streamlit's styles, which go into the head, so that these win a tie.
    "</body>": f'<link rel="stylesheet" href="./{FOLDER}/frame.css"></body>',
}
# With these, the page could come back compressed, in part, or not at all.
UNWANTED = (b"accept-encoding", b"range", b"if-none-match", b"if-modified-since")


class IndexPage:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = scope.get("headers", [])
        if scope.get("method") == "GET" and b"text/html" in dict(headers).get(b"accept", b""):
            scope = {**scope, "headers": [each for each in headers if each[0] not in UNWANTED]}
            send = _adding(send)
        await self.app(scope, receive, send)


def _adding(send: Send) -> Send:
    start: Message = {}
    parts: list[bytes] = []

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start" and _is_index(MutableHeaders(scope=message)):
            return start.update(message)
        if not start:
            return await send(message)
        parts.append(message.get("body", b""))
        if message.get("more_body"):
            return None
        page = b"".join(parts).decode()
        for place, text in ADDITIONS.items():
            page = page.replace(place, text, 1)
        MutableHeaders(scope=start)["content-length"] = str(len(page.encode()))
        await send(start)
        return await send({"type": "http.response.body", "body": page.encode()})

    return sending


def _is_index(headers: MutableHeaders) -> bool:
    """A report is HTML too, but comes as a file to save."""
    is_html = headers.get("content-type", "").startswith("text/html")
    return is_html and "content-disposition" not in headers
