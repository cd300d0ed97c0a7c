"""What a visitor has chosen, its link, and the episodes that follow from it."""
