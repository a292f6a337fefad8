"""Changing the text of a file that a person wrote, and keeping its comments and layout."""
