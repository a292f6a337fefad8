"""What is due, and getting it worked on."""
