"""The safety net: saves a project's only copies before a call, and sees afterwards what became of them."""
