"""What a person can approve: one module for each kind of action."""
