"""One module for each way of arranging signals in a table."""
