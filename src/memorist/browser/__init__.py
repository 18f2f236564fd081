"""The engine's home in a reader's browser, under Pyodide. The site's worker script is its only caller."""
