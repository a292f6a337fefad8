"""The dashboard: one module for each part of it."""
