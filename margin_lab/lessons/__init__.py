"""Short lessons in which a student predicts, and then sees."""
