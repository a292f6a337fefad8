"""Goals: what an agent works towards over weeks, a round at a time."""
