"""Times what people would use instead of Tallybench's variants. docs/peers.md describes it."""
