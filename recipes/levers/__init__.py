"""What each idea for more accuracy is worth."""
