"""What every kind of run shares: its work, its job, its record, and its one ending."""
