"""Model providers: one module for each model API, and in `base` what they have in common."""
