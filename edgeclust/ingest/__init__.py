"""Turns messages into readings, whatever their format."""
