"""From pixels to an `Observation`. Held cards go no farther than this package."""
