"""Each paper's comparison of methods, on the user's own data."""
