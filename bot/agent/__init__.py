"""Metered model calls, prompts, tools and memory."""
