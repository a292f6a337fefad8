"""The made-up installation that `ambient demo` shows: its files, its week, and the stand-in model's lines."""
