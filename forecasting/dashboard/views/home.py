"""Home's parts: the user's studies, the peak and the score, and the five methods."""

from collections.abc import Sequence

import streamlit as st

from forecasting.dashboard import state, study_picker
from forecasting.dashboard.display import ASSETS, plain
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import BASELINE
from forecasting.outlook.outlook import Outlook
from forecasting.reports.forecast.wording import spread
from forecasting.reports.style import quantity

MOST_STUDIES = 6
METHODS = {  # by page, in the papers' order
    "clusters": ("Clusters", "Which days are alike?"),
    "pca": ("PCA", "Which factors overlap?"),
    "vmd": ("VMD modes", "Which waves make the load?"),
    "phase_space": ("Phase space", "Does the load repeat itself?"),
    "ranking": ("Feature ranking", "Which factors drive the load?"),
}


def studies() -> None:
    """The ones that changed last. The sidebar has them all."""
    latest = sorted(state.studies(), key=lambda each: -each.modified)
    if not latest:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="studies"):
        st.markdown("**Your studies**", width="content")
        for each in latest[:MOST_STUDIES]:
            is_open = each.id == state.study_id()
            st.button(
                plain(each.name),
                icon=":material/folder_open:" if is_open else ":material/folder:",
                type="primary" if is_open else "secondary",
                on_click=study_picker.switch,
                args=[each.id],
                key=f"open-{each.id}",
            )
        if len(latest) > MOST_STUDIES:
            st.caption(f"and {len(latest) - MOST_STUDIES} more in the sidebar", width="content")


def peak(outlook: Outlook) -> None:
    day, unit = outlook.days[outlook.first_whole], outlook.data.unit
    _metric(
        f"Peak on {day.peak.time:%a %d %b}" + f", {day.peak.time:%H:%M}" * (outlook.data.slots > 1),
        quantity(day.peak.value, unit),
        f"80% range {spread(day.peak, unit)}",
    )


def score(backtest: Backtest) -> None:
    (scores,), days = backtest.leaderboard.to_dict("records"), backtest.plan.days
    skill, detail = scores["skill %"], ""
    if backtest.finished[0].name != BASELINE and abs(skill) > 0:
        detail = f"{abs(skill):.0f}% {'less' if skill > 0 else 'more'} than repeating last week"
    _metric(
        "MAE of the last " + ("day" if days == 1 else f"{days} days"),
        quantity(scores["MAE"], backtest.data.unit),
        detail,
        help="Mean absolute error: how far the forecast was from the load, on average.",
    )


def links(pages: Sequence[tuple[str, str]]) -> None:
    with st.container(gap="xsmall"):
        for page, words in pages:
            st.page_link(f"pages/{page}.py", label=words, icon=":material/arrow_forward:")


def methods() -> None:
    """The pictures are sketches of each idea, and not results."""
    with st.container(gap="xsmall"):
        st.subheader("Look inside five published methods", anchor=False)
        columns = st.columns(len(METHODS), gap="xsmall")
        for column, (page, (title, question)) in zip(columns, METHODS.items(), strict=True):
            with column.container(border=True, gap=None, height="stretch", key=f"sketch-{page}"):
                st.image(ASSETS / "methods" / f"{page}.svg", width="stretch", alt=title)
                st.page_link(f"pages/{page}.py", label=f"**{title}**")
                st.caption(question)


def _metric(label: str, value: str, detail: str, help: str | None = None) -> None:
    with st.container(gap=None):
        st.metric(plain(label), plain(value), help=help)
        st.caption(plain(detail))
