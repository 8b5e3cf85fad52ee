from forecasting.methods.contract import Entry

ENTRIES: tuple[Entry, ...] = ()
