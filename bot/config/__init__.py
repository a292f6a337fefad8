"""The files that users write, as typed specs."""
