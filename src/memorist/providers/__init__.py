"""What the engine is given from outside: a clock, an embedder and a language model."""
