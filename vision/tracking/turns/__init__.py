"""From acts to stories, doubts and questions."""
