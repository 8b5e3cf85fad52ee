"""Phase-space reconstruction, as Sun Jingwen and Chang Xianrong use it to forecast load."""
