"""Zero-model looks: one module per kind of source."""
