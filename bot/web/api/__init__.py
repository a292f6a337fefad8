"""What programs call: JSON, the stream of events, and metrics."""
