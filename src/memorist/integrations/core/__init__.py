"""What every adapter shares, whatever its framework. It is for use within this package, and is not a public API."""
