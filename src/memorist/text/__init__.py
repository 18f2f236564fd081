"""Pure functions on text: sentences, terms, dates, languages and secrets."""
