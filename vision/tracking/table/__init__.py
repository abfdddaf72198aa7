"""From observations to physical cards, piles and events."""
