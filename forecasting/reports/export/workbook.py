"""A briefing as an Excel workbook."""

import pandas as pd

from forecasting.reports.export.sheets import to_xlsx
from forecasting.study.briefing import Briefing


def workbook(briefing: Briefing) -> bytes:
    sheets = {
        "Summary": briefing.figures,
        "Risk": briefing.risks,
        "Forecast": briefing.forecasts,
        "Scenarios": briefing.comparison if briefing.scenarios else pd.DataFrame(),
        "Errors": briefing.errors,
        "Earlier forecasts": briefing.study.scores,
        "Notices": pd.DataFrame({"notice": briefing.notices}),
        "Settings": briefing.settings,
    }
    return to_xlsx({name: table for name, table in sheets.items() if not table.empty})
