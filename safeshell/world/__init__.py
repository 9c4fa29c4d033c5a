"""The vocabulary that readers and the policy share: requests, calls, effects, and the files as they would be."""
