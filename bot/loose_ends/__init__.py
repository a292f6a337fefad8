"""Alerts, questions and promises that stay open until somebody closes them."""
