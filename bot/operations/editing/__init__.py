"""Saving the files that people write, for the editor and for a card."""
