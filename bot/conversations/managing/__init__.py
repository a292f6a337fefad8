"""Seeing, changing and stopping watches and triggers by asking."""
