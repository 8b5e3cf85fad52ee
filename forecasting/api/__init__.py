"""The Python face: a function for each command, whose keywords are that command's options."""
