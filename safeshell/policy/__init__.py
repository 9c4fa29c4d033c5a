"""The only layer that judges. A rule sees effects and facts, never flags; the strictest finding is the verdict."""
