"""The fault campaign: real `ambient run` processes, hurt on purpose, and judged from the stand-in servers' logs."""
