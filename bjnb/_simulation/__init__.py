"""The simulator. It reads policies, and knows nothing of how they were found."""
