"""Loadscope's dashboard. Start it with `loadscope` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from forecasting.dashboard import scripts
from forecasting.dashboard.server import first_page
from forecasting.dashboard.server.access import configured_access
from forecasting.dashboard.server.gate import Gate
from forecasting.dashboard.server.index_page import IndexPage
from forecasting.dashboard.server.start import lifespan

PAGES = {  # in the order of the work
    "": [("home", "Home", "home"), ("data", "Data", "table_chart")],
    "Understand": [
        ("clusters", "Clusters", "bubble_chart"),
        ("pca", "PCA", "scatter_plot"),
        ("vmd", "VMD modes", "waves"),
        ("phase_space", "Phase space", "cyclone"),
        ("ranking", "Feature ranking", "sort"),
        ("optimizer_lab", "Optimiser lab", "hive"),
    ],
    "Backtest": [("compare", "Compare", "leaderboard"), ("papers", "Papers", "menu_book")],
    "Forecast": [
        ("outlook", "Outlook", "wb_twilight"),
        ("what_if", "What-if", "device_thermostat"),
        ("fleet", "Fleet", "lan"),
        ("studies", "Studies", "folder_open"),
    ],
}


def main() -> None:
    groups = {
        group: [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in pages
        ]
        for group, pages in PAGES.items()
    }
    first_page.wait()
    from forecasting.dashboard import frame

    frame.show(groups)


def show_error(error: Exception) -> bool:
    from forecasting.dashboard import frame

    return frame.show_error(error)


app = st.App(
    main,
    routes=[scripts.route()],
    middleware=[Middleware(Gate, configured_access()), Middleware(IndexPage)],
    on_script_error=show_error,
    lifespan=lifespan,
)
