"""Cards, and the actions that they approve."""
