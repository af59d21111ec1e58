# An empty, incremental configuration: pyswarms applies it instead of its own.
version: 1
incremental: true
