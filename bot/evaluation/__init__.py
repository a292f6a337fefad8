"""Scoring a real model: labelled scenarios, played through the engine and judged by code."""
