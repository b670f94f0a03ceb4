"""Stops that the lead has made."""
