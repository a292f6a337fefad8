"""One module per type of trigger or kind of run."""
