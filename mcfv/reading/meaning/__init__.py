"""What rows mean: their fields, their episodes, their order and their timing.

Only this stage asks. `steps` is its entry, and calls the others in turn.
"""
