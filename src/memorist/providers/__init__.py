"""What the engine is given from outside: a clock and an embedder."""
