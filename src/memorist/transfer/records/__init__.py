"""Writes the records of an import, with a module for each type. What is there already stays as it is."""
