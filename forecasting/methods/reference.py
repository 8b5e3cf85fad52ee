"""The default forecaster and the references that belong to no paper."""

from forecasting.methods.contract import Entry
from forecasting.methods.naive import LastWeek, Yesterday

ENTRIES = (
    Entry("yesterday", "Reference", "Repeats the last 24 hours.", Yesterday()),
    Entry("last-week", "Reference", "Repeats the same time a week ago.", LastWeek()),
)
