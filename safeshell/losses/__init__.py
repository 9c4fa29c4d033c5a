"""The one answer to "what would be lost?", for the policy and for undo alike."""
