"""The graph, one module for each kind of step, and the worker that takes runs through them."""
