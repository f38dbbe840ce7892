"""Numbers, sentences and names as text. Nothing here knows about results."""
