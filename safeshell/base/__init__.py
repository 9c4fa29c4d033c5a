"""The small pieces that everything else rests on. They know nothing of programs, files or policy."""
