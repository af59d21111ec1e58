"""One self-contained HTML page about a batch of scored signals."""
