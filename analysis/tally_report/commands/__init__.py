"""One module per command. Each has `add_arguments(parser)`, and `run(options)` returns its exit code."""
