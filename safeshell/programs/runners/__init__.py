"""Task runners, and tools that run a command in an environment of their making."""
