"""Trains and scores the shipped goal policy."""
