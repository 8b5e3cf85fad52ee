"""Bytes into tables of named cells."""
