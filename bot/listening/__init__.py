"""Hearing the channels of a `listen` trigger, and finding their open questions and promises."""
