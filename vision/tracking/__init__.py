"""The stages behind `vision.tracker`: spots, then acts, then the story that explains them. Private."""
