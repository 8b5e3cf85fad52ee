"""The parts of each page, a folder for each page that has several."""
