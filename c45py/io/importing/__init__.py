"""Turns a table into the files of an application."""
