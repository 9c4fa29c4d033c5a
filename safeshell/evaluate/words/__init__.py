"""From the words of the tree to the texts that a program gets."""
