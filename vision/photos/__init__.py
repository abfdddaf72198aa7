"""Single pictures: their cards and groups, and pictures to show."""
