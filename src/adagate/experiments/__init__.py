"""Comparing models fairly, and rerunning the papers' experiments."""
