"""The routes, one module for each part of the API. A route's docstring is its text in the reference."""
