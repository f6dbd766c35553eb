"""Recordings through the autopilot, offline."""
