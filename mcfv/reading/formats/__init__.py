"""From bytes or Python objects to rows of fields. No format asks what the rows mean."""
