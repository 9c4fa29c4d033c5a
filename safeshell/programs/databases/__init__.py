"""SQL clients, and the tools that reset a database."""
