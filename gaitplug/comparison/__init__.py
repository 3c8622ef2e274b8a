"""One person's results side by side: visits over time, or the conditions of one session."""
