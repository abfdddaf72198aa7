"""From observations to physical cards, piles and acts."""
