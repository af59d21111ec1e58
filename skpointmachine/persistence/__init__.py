"""Model files that hold parameters and arrays, and no code."""
