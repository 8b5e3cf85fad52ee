"""Files to take away: HTML, Excel and LaTeX."""
