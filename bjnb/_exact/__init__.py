"""The exact solver. It works one upcard at a time, and prunes nothing."""
